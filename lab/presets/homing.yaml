# Floreano and Mondada's homing: roam, but return to the charger before the battery is empty
problem: solo
population: 150
generations: 150
fitness: {measure: roaming, trials: 6}
champion: {validation_trials: 48, final_trials: 300}
arena:
  size: [5, 5]
  zones: [{kind: charger, circle: 0.5, at: [2.5, 2.5]}]
  lights: {positions: [[2.5, 2.5]], edible: false}
  starts: {margin: 0.5}
robot:
  turn: 2
  motor_noise: 0.05
  sensors:
    - {kind: light, angles: [60, -60], view: 140, gain: 1, near: 2}
    - {kind: range, angles: [45, 0, -45], range: 1}
    - {kind: floor}
    - {kind: battery}
rules:
  max_ticks: 600  # three full batteries
  on_stall: bump
  success: survival
  energy: {start: 200, least_start: 80, per_tick: 1}
