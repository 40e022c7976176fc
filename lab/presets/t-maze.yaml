# Jakobi's T-maze: remember on which side a light was, and turn that way at the junction
problem: solo
population: 150
generations: 200
fitness: {terms: {success: 1, goal_distance: -0.1}, trials: 8}
champion: {validation_trials: 64, final_trials: 400}
arena: t-corridors
robot:
  turn: 3
  sensors:
    - {kind: light, angles: [90, -90], view: 120, gain: 1}
    - {kind: range, angles: [45, 0, -45], range: 1, noise: 0.05}
rules:
  max_ticks: 160
  hold: [20, 40]  # the ten ticks of the light, and 10 to 30 more
  on_stall: bump
  energy: {per_tick: 0}
