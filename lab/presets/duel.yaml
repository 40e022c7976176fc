# Stanley and Miikkulainen's robot duel: gather energy, then catch the other robot
preset: light-seeking
problem: contest
arena: board
population: 100
generations: 200
fitness: {measure: wins, trials: 4, draw: 0, light_bonus: 0.4, yardstick: hunter}
opponents: {species_champions: 1, hall_of_fame: 3}
champion: {validation_trials: 16, final_trials: 300}
mutation: {initial_sigma: 60, weight_sigma: 0.3, relative_sigma: 0.06, bias_sigma: 0.15, difference: 0.8, limit: 3000}
robot:
  radius: 10
  speed: 1.33
  turn: 0.24
  drive: steering
  sensors:
    - {kind: light, angle: 135, view: 90, gain: 1, near: 20, noise: 0}
    - {kind: light, angle: 45, view: 90, gain: 1, near: 20, noise: 0}
    - {kind: light, angle: 0, view: 40, gain: 1, near: 20, noise: 0}
    - {kind: light, angle: -45, view: 90, gain: 1, near: 20, noise: 0}
    - {kind: light, angle: -135, view: 90, gain: 1, near: 20, noise: 0}
    - {kind: robot, angle: 135, view: 90, gain: 0.03, near: 100, noise: 0}
    - {kind: robot, angle: 45, view: 90, gain: 0.03, near: 100, noise: 0}
    - {kind: robot, angle: 0, view: 40, gain: 0.03, near: 100, noise: 0}
    - {kind: robot, angle: -45, view: 90, gain: 0.03, near: 100, noise: 0}
    - {kind: robot, angle: -135, view: 90, gain: 0.03, near: 100, noise: 0}
    - {kind: range, range: 20}
    - {kind: energy_lead, scale: 20000}
rules:
  tick: 1
  max_ticks: 750
  reach: 20
  on_stall: bump
  on_contact: fight
  energy: {start: 2000, per_tick: 0, per_move: 1, per_light: 500}
