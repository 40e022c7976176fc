# What the preset light-seeking adds when it runs with the classic algorithm
pruning: {strategy: adaptive, choose: magnitude}
network: {recurrent: true, hidden_activations: [relu], output_activation: identity}
# With few trials, a genome's rank is largely luck. So a child takes the mean weights of six parents, which evens
# that luck out, and `difference` fits the size of its mutations to how much the parents differ.
selection: {survival: 0.35, crossover: 1, parents: 6, inherit: average, prefer_smaller: false}
mutation:
  add_node: 0.1
  add_link: 0.1
  new_node: beside
  weights: 1
  weight_sigma: 0.1
  relative_sigma: 0.03
  bias_sigma: 0.1
  difference: 0.75
  replace: 0
  initial_sigma: 15
  link_sigma: 0.2
  limit: 300
# Averaging needs many related parents, so this high threshold keeps the whole population in one species.
species: {threshold: 1000, target: null}
