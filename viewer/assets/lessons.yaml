# The gallery's groups, and what each task teaches. A preset that is not named here is listed under "More".
First steps:
  light-seeking: Eat lights to stay alive. A handful of links is enough, and you can read them all.
  obstacles: Keep moving through clutter that is new every time. Reflexes alone can do it.
  xor: The smallest puzzle that needs a hidden node. Watch evolution invent one.
Memory and finding the way:
  maze: Search rooms for hidden lights. Range finders and a memory beat driving at the nearest glow.
  t-maze: A light flashes left or right, and goes out. Only a brain with a loop can remember which.
  homing: Roam far, but get back to the charger in time. The brain has to learn what a low battery means.
  track: Race round tracks that it has never seen. Training on several keeps it from learning one by heart.
Teams and rivals:
  collect: Four robots with one brain push pucks home. Nobody is in charge.
  coevolution: Two populations race for the same lights, and each keeps raising the bar for the other.
  predator-prey: The prey is faster, and the predator sees further. Each evolves against the other.
From the papers:
  duel: Stanley and Miikkulainen's duel. Gather energy, and attack only when you have more.
  medium-maze: Lehman and Stanley's maze, in which getting nearer to the goal can be a trap.
  hard-maze: Here the way to the goal first leads away from it. Looking for novelty beats looking for the goal.
  paper-light-seeking: Dolson and Park's light seeker, with classic NEAT. Try their pruning strategies on it.
  paper-coevolution: Dolson and Park's contest for fixed lights, with classic NEAT.
  paper-xor: XOR with Dolson and Park's settings, to see species form and die out.
  blog-xor: XOR with averaging crossover, and with gradient descent to finish the weights.
