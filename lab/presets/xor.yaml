# XOR, solved in few evaluations
problem: xor
population: 150
generations: 300
fitness: {measure: squared_error, target: 3.9}
mutation:
  add_node: 0.45
  add_link: 1
  weight_rate: 0.85
  weight_sigma: 4.5
  bias_sigma: 2
  difference: 0.5
  replace: 0.06
  initial_sigma: 6
  limit: 18
species: {target: 2, threshold: 10, stagnation: 5}
selection: {survival: 0.03, elite_size: 1, crossover: 0.1}
