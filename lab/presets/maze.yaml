# One robot with range finders and a memory searches rooms for hidden lights
preset: light-seeking
arena: rooms
generations: 70
fitness: {measure: share, trials: 6}
champion: {validation_trials: 48, final_trials: 200}
mutation: {initial_sigma: 3}
robot:
  turn: 3
  sensors:
    - {kind: light, angle: 40}
    - {kind: light, angle: -40}
    - {kind: range, angle: 70, range: 2}
    - {kind: range, angle: 35, range: 2}
    - {kind: range, angle: 0, range: 2}
    - {kind: range, angle: -35, range: 2}
    - {kind: range, angle: -70, range: 2}
rules:
  max_ticks: 600
  on_stall: bump
  energy: {per_tick: 0}
