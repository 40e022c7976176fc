# What the preset coevolution adds when it runs with the classic algorithm
generations: 160
# Distant lights give small readings, so the weights must be large.
mutation: {initial_sigma: 20, weight_sigma: 0.3, relative_sigma: 0.06, bias_sigma: 0.05, difference: 0.8, limit: 1000}
