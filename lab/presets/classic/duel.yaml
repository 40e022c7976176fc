# What the preset duel adds when it runs with the classic algorithm
# Distant food reads only about 0.01, so the weights must be large.
# If `difference` were larger, the weights in the population would drift apart without limit.
mutation:
  add_node: 0.05
  weight_sigma: 10
  relative_sigma: 0.02
  bias_sigma: 0.05
  difference: 0.66
  initial_sigma: 300
  limit: 3000
