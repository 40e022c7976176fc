# What the window says about the ideas behind it. The tooltips use the same texts.
ideas:
  Fitness: >-
    The score that evolution tries to raise, such as the number of lights eaten. Nobody tells a robot how to drive.
    The fitter brains simply have more children.
  Generation: >-
    One round of evolution. Every brain in the population is scored, and slightly changed copies of the fitter ones
    make up the next round. The best of a round is its champion.
  Trial: >-
    One layout of the random starts and lights. Any one bout can be lucky, so a fitness is the mean over many trials.
  Ghosts: >-
    The grey robots are the rest of the population. Each plays its own bout from the same start, so they never touch
    the champion or take its lights.
  Species: >-
    A family of similar brains, which compete mainly with each other. That gives a new node or link time to prove
    useful before it has to beat the best.
  Links: >-
    A link multiplies a node's value by its weight, and passes it on. Blue links add, and orange ones subtract. The
    wider a link is drawn, the more it has carried in this bout.
  Hidden nodes: >-
    Nodes between the sensors and the motors. Each adds up what its links bring. Evolution starts with none, and adds
    them one at a time.
  Pruning: >-
    Deleting nodes and links during evolution. It keeps brains small, which makes them quicker to evolve and easier
    to understand. A pink background in a chart marks the generations in which it happens.
  Minimizing: >-
    Taking parts from a finished brain for as long as it keeps 99.5% of its fitness. The weights that remain are
    tuned to make up for them.
strategies:
  none: Never prunes, so brains can only grow.
  threshold: After a warm-up, a coin is tossed every few generations to choose between growing and pruning.
  random: A coin is tossed in every generation to choose between growing and pruning.
  stagprune: Switches between growing and pruning whenever fitness has stopped rising.
  blended: Grows and prunes at the same time, so a child can gain one link and lose another.
  phased: Grows until the brains have gained a set number of links, and then prunes until they stop shrinking.
  adaptive: Prunes after growth, and goes on for as long as the smaller brains do as well.
charts:
  Mean size: The mean numbers of links and of hidden nodes in the population.
  Points vs scripts: The share of the points that each champion wins against the built-in scripted drivers.
  Motors: The speed and the rate of turning, each as a share of the most that the robot can do.
  Sensors, in rows: Each row is a sensor, in the order of the brain's inputs. It is brightest where that sensor read most.
terms:
  survival: All the energy that the robot ever held, as a share of the most that it could have.
  share: The share of the lights that were eaten, from 0 to 1.
  wins: 1 for a win and 0 for a loss.
  lights: The number of lights eaten.
  poison: The number of poisonous lights eaten.
  ticks: How many ticks the robot stayed active.
  energy: The energy left at the end.
  distance: The length of the robot's path, in metres.
  speed: The mean speed, in metres a second.
  area: The floor that the robot covered, in square metres.
  collisions: How many times the robot ran into something.
  stalls: The number of ticks in which the robot drove against something.
  spinning: The number of ticks spent turning on the spot.
  idle: The number of ticks spent standing still.
  x: How far to the right the robot ends, in metres.
  y: How far up the robot ends, in metres.
  success: 1 if the world's aim was met, and else 0. With pucks, it is the share that was delivered.
  goal_distance: The distance to the goal at the end, in metres.
  goal_time: The seconds until the goal was reached.
  goal_reached: 1 if the goal was reached, and else 0.
  avoidance: From 0 to 1, for driving fast and straight while keeping clear of things.
  roaming: From 0 to 1, for the distance driven outside chargers.
  checkpoints: The number of checkpoints passed in order.
  lap_progress: From 0 to 1, for how much of the laps was driven.
  delivered: The share of the pucks that were delivered.
  puck_progress: From -1 to 1, for how much nearer to a depot the pucks were pushed.
  pursuit: From 0 to 1, for touching the other side soon.
  evasion: From 0 to 1, for being touched by the other side late or never.
