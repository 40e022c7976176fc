# A car with range finders learns to lap tracks that it has never seen
problem: solo
population: 100
generations: 80
fitness: {terms: {lap_progress: 1, ticks: -0.0005}, trials: 18}
champion: {validation_trials: 48, final_trials: 300}
arena: circuits
robot:
  speed: 2
  turn: 2.5
  drive: steering
  sensors:
    - {kind: range, fan: 5, spread: 140, range: 2.5, noise: 0.05}
rules:
  max_ticks: 400
  energy: {per_tick: 0}
