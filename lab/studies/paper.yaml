# Dolson and Park's three experiments, with their arms and a second control
title: "Applying neural pruning to NEAT (Dolson and Park, 2012), replicated"
seeds: 30
arms:
  none:
  none-scaled: {pruning.strategy: none, pruning.scale_rates: true}
  threshold: {pruning.warmup: 5, pruning.period: 5}
  stagprune:
tasks:
  paper-xor:
    seeds: 100
    arms:
      none:
      threshold: {pruning.warmup: 30, pruning.period: 10}
      random:
    note: >-
      The paper finds that all three arms pass 99% fitness near generation 32, with about 4 hidden nodes and
      13 added links, and that the best fitness falls if they run on.
    captions: {curves: Our version of the paper's figure 1.}
  paper-light-seeking:
    note: >-
      The paper finds equal fitness, and at generation 100 these hidden nodes and added links: none 13 and 45,
      stagprune 7 and 24, threshold 7 and 19. Its pruning arms also slow structural change as fitness rises;
      none-scaled does only that, which tells its effect from that of pruning.
    captions: {curves: Our version of the paper's figure 2.}
  paper-coevolution:
    note: >-
      The paper finds that the pruned arms have far smaller networks, that they race and block where the control
      spins in circles, and that the two pruning methods do not differ.
    captions:
      curves: Our version of the paper's figure 3.
      arena: Our version of the paper's figure 4.
      champions: Our version of the paper's figure 5.
