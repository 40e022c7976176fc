# XOR with the blog's variant: averaging crossover, offspring by potential, and gradient descent
problem: xor
generations: 300
fitness: {measure: squared_error, target: 3.9}
mutation: {add_node: 0.1, add_link: 0.3, before_crossover: true}
species: {normalise: true, threshold: 0.4, target: null, grouping: linked, min_gain: 0.01}
selection: {inherit: average, interspecies: 0, offspring: potential}
# After 5 generations without progress, the weights of the best genomes of 3 species are tuned by gradient descent.
freeze: {plateau: 5, genomes: 3, steps: 50}
