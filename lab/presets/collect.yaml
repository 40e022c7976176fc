# Four robots that share a brain push eight pucks into a depot
problem: solo
population: 100
generations: 120
fitness: {terms: {delivered: 0.5, puck_progress: 0.5}, trials: 2}
champion: {validation_trials: 16, final_trials: 100}
arena:
  size: [8, 8]
  pucks: [{circle: 0.15, count: 8, within: [1, 1, 7, 7]}]
  zones: [{kind: depot, circle: 1, at: [4, 4]}]
  lights: {count: 0}
robot:
  count: 4
  turn: 4
  sensors:
    - {kind: puck, fan: 4, spread: 120, range: 3}
    - {kind: goal, zone: depot, angles: [0, 90]}
    - {kind: range, range: 0.5}
    - {kind: teammate, range: 1}
rules:
  max_ticks: 500
  on_stall: bump
  energy: {per_tick: 0}
