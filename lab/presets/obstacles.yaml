# Floreano and Mondada's obstacle avoidance: drive fast and straight through clutter
problem: solo
population: 100
generations: 100
fitness: {measure: avoidance, trials: 6}
champion: {validation_trials: 48, final_trials: 300}
arena:
  obstacles:
    - {box: [0.8, 0.4], count: 6}
    - {circle: 0.3, count: 6}
  lights: {count: 0}
robot:
  turn: 5
  sensors:
    # The places of a Khepera robot's eight infrared sensors
    - {kind: range, angles: [85, 45, 10, -10, -45, -85, -170, 170], range: 0.5, noise: 0.05}
rules:
  max_ticks: 600
  success: survival
  energy: {per_tick: 0}
