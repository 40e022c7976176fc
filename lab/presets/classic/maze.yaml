# What the preset maze adds when it runs with the classic algorithm
mutation: {initial_sigma: 1.5}
# Evolution easily gets stuck on robots that stay in the first room. Several species keep other behaviours alive.
species: {threshold: 2, target: 6}
selection: {survival: 0.2, parents: 2}
