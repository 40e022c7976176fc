# What the preset duel adds when it runs with the classic algorithm
generations: 250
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
# One size of weight must suit all inputs, so the other robot and the lead in energy read as faintly as distant food.
robot:
  sensors:
    - {kind: light, angle: 90, view: 180, gain: 1, near: 20, noise: 0}
    - {kind: light, angle: 30, view: 60, gain: 1, near: 20, noise: 0}
    - {kind: light, angle: 0, view: 30, gain: 1, near: 20, noise: 0}
    - {kind: light, angle: -30, view: 60, gain: 1, near: 20, noise: 0}
    - {kind: light, angle: -90, view: 180, gain: 1, near: 20, noise: 0}
    - {kind: robot, angle: 90, view: 180, gain: 0.003, near: 400, noise: 0}
    - {kind: robot, angle: 30, view: 60, gain: 0.003, near: 400, noise: 0}
    - {kind: robot, angle: 0, view: 30, gain: 0.003, near: 400, noise: 0}
    - {kind: robot, angle: -30, view: 60, gain: 0.003, near: 400, noise: 0}
    - {kind: robot, angle: -90, view: 180, gain: 0.003, near: 400, noise: 0}
    - {kind: range, range: 3}
    - {kind: energy_lead, scale: 100000}
