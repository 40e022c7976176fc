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
