# The preset that gives every setting which is left out.
preset: duel

# XOR, one robot, or two robots from two populations. One of: xor, solo, contest.
problem: contest

# Equal settings and seed give equal results; null draws a new one.
seed: 1

# The run stops after this many.
generations: 4

# Stop sooner, once a generation's best genome reaches fitness.target.
stop_when_solved: true

# Genomes in each generation.
population: 8

fitness:
  # Robots: how long energy lasts, lights eaten, their share, or wins. XOR: 4 - Σ error², or 1 -
  # RMSE. One of: survival, lights, share, wins, squared_error, rmse.
  measure: wins
  # Bouts for each genome, and in a contest for each opponent, from alternate sides.
  trials: 2
  # wins: what a draw is worth.
  draw: 0.0
  # wins: the part of the fitness that goes by the share of lights eaten.
  light_bonus: 0.4
  # A champion with this fitness has solved the task; null for none.
  target: null
  # The scripted driver against which a contest's champion gets its stored score. One of:
  # braitenberg, forager, hunter.
  yardstick: hunter

pruning:
  # When genomes prune instead of growing. One of: none, threshold, random, stagprune, blended,
  # phased, adaptive.
  strategy: adaptive
  # threshold: generations of growth before the first coin is tossed (alpha).
  warmup: 5
  # threshold: generations between tosses (beta).
  period: 5
  # stagprune: a species turns after this many stagnant generations, and goes at twice as many.
  patience: 7
  # phased: pruning starts when mean links pass the last floor by this much.
  margin: 5.0
  # Which node or link goes: any, one with small weights, or one with little measured effect. One
  # of: random, magnitude, saliency.
  choose: magnitude
  # What may be deleted. One of: both, nodes, links.
  delete: both
  # Slow structural change as mean fitness nears the top of its range; null for all strategies but
  # none.
  scale_rates: false

# A built-in arena's name, a YAML file, or the settings themselves.
arena:
  # Width and height inside the outer walls.
  size: [600.0, 600.0]
  # Inner walls, each as [x1, y1, x2, y2].
  walls: []
  # Of the inner walls, whose ends are round.
  wall_thickness: 0.1
  lights:
    # How many lights each trial draws, unless positions are given.
    count: 9
    # Random lights keep this far from the outer walls.
    margin: 60.0
    # Random lights come in left-right pairs, an odd one on the centre line.
    mirrored: true
    # A fixed layout, each light as [x, y]; null for a random one.
    positions: null
  starts:
    # Random starts keep this far from the outer walls.
    margin: 1.0
    # Fixed starts, each as [x, y, heading in degrees]. A robot without one starts at random.
    poses:
      - [100.0, 300.0, 180.0]
      - [500.0, 300.0, 0.0]
    # A second robot without a pose starts as the first one's left-right mirror image.
    mirrored: false

robot:
  # Of the body, a disc.
  radius: 10.0
  # Top speed, in distance a second.
  speed: 1.33
  # Top rate of turn, in radians a second.
  turn: 0.24
  # The outputs: left and right wheel in [-1, 1]; or turn left, turn right and forward in [0, 1].
  # One of: wheels, steering.
  drive: steering
  # The network's inputs, in order.
  sensors:
    - {angle: 135.0, kind: light, view: 90.0, gain: 1.0, near: 20.0, noise: 0.0}
    - {angle: 45.0, kind: light, view: 90.0, gain: 1.0, near: 20.0, noise: 0.0}
    - {angle: 0.0, kind: light, view: 40.0, gain: 1.0, near: 20.0, noise: 0.0}
    - {angle: -45.0, kind: light, view: 90.0, gain: 1.0, near: 20.0, noise: 0.0}
    - {angle: -135.0, kind: light, view: 90.0, gain: 1.0, near: 20.0, noise: 0.0}
    - {angle: 135.0, kind: robot, view: 90.0, gain: 0.03, near: 100.0, noise: 0.0}
    - {angle: 45.0, kind: robot, view: 90.0, gain: 0.03, near: 100.0, noise: 0.0}
    - {angle: 0.0, kind: robot, view: 40.0, gain: 0.03, near: 100.0, noise: 0.0}
    - {angle: -45.0, kind: robot, view: 90.0, gain: 0.03, near: 100.0, noise: 0.0}
    - {angle: -135.0, kind: robot, view: 90.0, gain: 0.03, near: 100.0, noise: 0.0}
    - {angle: 0.0, kind: range, range: 20.0}
    - {kind: energy_lead, scale: 20000.0}

rules:
  # Seconds in one step of sensing, thinking and moving.
  tick: 1.0
  # A bout ends after this many ticks at the latest.
  max_ticks: 750
  # A robot eats a light this near its centre, one a tick.
  reach: 20.0
  energy:
    # What a robot starts with. At 0 it is spent.
    start: 2000.0
    # Lost on every tick.
    per_tick: 0.0
    # Lost for each unit of distance and each radian that the motors ask for.
    per_move: 1.0
    # Gained by eating a light.
    per_light: 500.0
  # A robot that drives into something solid is out, or only bumps. One of: out, bump.
  on_stall: bump
  # Robots that touch block each other and the one with more lights wins, or more energy wins at
  # once. One of: block, fight.
  on_contact: fight

network:
  # Allow loops. Every neuron then reads the values of the step before.
  recurrent: true
  # A new hidden node gets one of these.
  hidden_activations: [relu]
  # The activation of every output. One of: sigmoid, tanh, relu, identity.
  output_activation: identity

mutation:
  # Chance that a growing child gains a node, and that a pruning one loses one.
  add_node: 0.1
  # Chance that a growing child gains a link, and that a pruning one loses one.
  add_link: 0.1
  # A new node splits a link, or sits beside a neuron: it reads what that one reads, and feeds it.
  # One of: split, beside.
  new_node: beside
  # A child gets a node, or a link, or weight changes, never two of them.
  exclusive: false
  # Chance that a child's weights and biases change at all.
  weights: 1.0
  # Chance that each of its weights then changes.
  weight_rate: 1.0
  # Standard deviation of a change in a weight.
  weight_sigma: 0.3
  # That deviation grows by this share of the weight's size.
  relative_sigma: 0.06
  # Chance that each of its biases then changes.
  bias_rate: 1.0
  # Standard deviation of a change in a bias.
  bias_sigma: 0.15
  # Each child scales both deviations by a factor between 1/this and this.
  sigma_spread: 1.0
  # Weights also move by this multiple of the difference between two breeding members of the
  # species.
  difference: 0.8
  # Chance that a changing weight is drawn anew instead.
  replace: 0.0
  # Standard deviation of a new weight.
  initial_sigma: 60.0
  # The same for a link that is added, or that leaves a node beside; null for initial_sigma.
  link_sigma: 0.2
  # Weights and biases stay within plus and minus this.
  limit: 3000.0
  # Mutate both parents and then cross them, instead of mutating their child.
  before_crossover: false

species:
  # Distance for each excess gene (c1).
  excess: 1.0
  # Distance for each disjoint gene (c2).
  disjoint: 1.0
  # Distance for each unit of mean weight difference (c3).
  weight: 0.4
  # Divide the excess and disjoint counts by the larger genome's gene count.
  normalise: false
  # Genomes nearer than this are one species.
  threshold: 1000.0
  # The threshold steers towards this many species; null keeps it fixed.
  target: null
  # Compare a genome with one member of each species, or link all pairs under the threshold. One of:
  # representative, linked.
  grouping: representative
  # A species is removed after this many generations without progress.
  stagnation: 15
  # The fitness by which a species' progress is judged. One of: best, mean.
  progress: best
  # Progress is a gain of at least this share of the species' record.
  min_gain: 0.0

selection:
  # The share of each species, its best, that breeds.
  survival: 0.35
  # A species of at least this size keeps its best genome unchanged.
  elite_size: 5
  # Never lose the population's best genome, nor remove its species.
  keep_best: true
  # Of two equally fit genomes, rank the one with fewer links first.
  prefer_smaller: false
  # Chance that a child is crossed from several parents.
  crossover: 1.0
  # Chance that the second parent is of any species.
  interspecies: 0.001
  # How many parents a crossed child has. The average of many cancels the luck in their fitness.
  parents: 6
  # A common gene takes any one parent's weight, or their average. One of: either, average.
  inherit: average
  # Species breed by mean fitness above the worst genome, by raw mean fitness, or by potential. One
  # of: relative, raw, potential.
  offspring: relative

freeze:
  # Pause for a gradient descent whenever the best fitness has not gained 1% in this many
  # generations.
  plateau: null
  # Freeze the structure for good from this generation on, and descend in every one.
  generation: null
  # The best genomes of this many species descend, if the problem has a gradient.
  genomes: 1
  # The most gradient steps for each of them in a generation.
  steps: 30

# Selection goes by a Python function that is passed to lab.evolve and lab.resume.
custom_fitness: false

champion:
  # Each generation's best genome plays these common trials; in a contest, against each scripted
  # driver.
  validation_trials: 2
  # The best of those, or in a contest a sample of them, meet in a final.
  finalists: 16
  # Trials in the final, which chooses the champion; in a contest, for each pair.
  final_trials: 2
  # Further trials, on which nothing is chosen, for the champion's stored score.
  test_trials: 10

opponents:
  # Each genome meets the best of this many species of the other population's last generation.
  species_champions: 1
  # It also meets this many of that population's earlier champions.
  hall_of_fame: 3

# The first generation is this genome and its mutants, as `evolve --from` sets it; null starts
# afresh.
ancestor: null

# Settings that change midway, each as {generation: N, set: {...}}.
changes:
  - {generation: 3, set: {pruning: {strategy: phased}}}
