# XOR with Dolson and Park's settings
# They changed a copy of neat-python from 2011. Where their paper gives no value, this follows that code.
problem: xor
population: 100
generations: 100
stop_when_solved: false
fitness: {measure: rmse, target: 0.99}
pruning: {strategy: threshold, warmup: 30, period: 10}
network: {hidden_activations: [sigmoid], output_activation: sigmoid}
mutation:
  add_node: 0.03
  add_link: 0.05
  split_disabled: true
  node_ids: by_count
  new_link: missing
  enable_link: 0.01
  exclusive: true
  weights: 1
  weight_rate: 0.9
  weight_sigma: 1.5
  bias_rate: 0.2
  bias_sigma: 0.5
  # The 2011 code changes a neuron's slope of 4.9 with a standard deviation of 0.5, which is about 0.1 of it.
  slope_rate: 0.2
  slope_sigma: 0.1
  replace: 0
  initial_sigma: 0.9
  link_sigma: 1
  limit: 30
species:
  excess: 1
  disjoint: 1
  weight: 0.4
  threshold: 3
  target: null
  representative: random
  # The 2011 code has limits of 15 and 30 stagnant generations. It removes a species only one generation after
  # its count has passed the limit, so in effect they are 17 and 32.
  stagnation: 17
  best_stagnation: 32
  progress: mean
  young_age: 10
  young_factor: 1.2
  old_age: 30
  old_factor: 0.2
selection:
  survival: 0.2
  survival_rounding: nearest
  tournament: 2
  elite_size: 1
  keep_best: false
  prefer_smaller: false
  prefer_newer: true
  crossover: 1
  interspecies: 0
  inherit: whole
  offspring: raw
