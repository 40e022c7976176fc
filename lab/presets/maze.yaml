# One robot with range finders and a memory searches rooms for hidden lights
preset: light-seeking
arena: rooms
population: 200
generations: 180
fitness: {measure: share, trials: 4}
champion: {validation_trials: 48, final_trials: 200}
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
