# Nolfi and Floreano's predator and prey: one sees further, and the other is faster
problem: contest
sides: [predator, prey]
population: 100
generations: 150
fitness: {measure: pursuit, trials: 2, yardstick: hunter}
rival_fitness: {measure: evasion}
opponents: {species_champions: 1, hall_of_fame: 3}
champion: {validation_trials: 32, final_trials: 100}
arena:
  size: [5, 5]
  lights: {count: 0}
  starts: {within: [0.5, 0.5, 1.5, 4.5], margin: 0.5}
  rival_starts: {within: [3.5, 0.5, 4.5, 4.5], margin: 0.5}
robot:
  turn: 3
  sensors:
    - {kind: rival, ring: 6, range: 7}
    - {kind: range, angles: [40, -40], range: 1}
rival_robot:
  speed: 1.25
  sensors:
    - {kind: rival, ring: 6, range: 1.5}
    - {kind: range, angles: [40, -40], range: 1}
rules:
  max_ticks: 300
  on_stall: bump
  on_contact: catch
  energy: {per_tick: 0}
