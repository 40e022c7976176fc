# Stanley and Miikkulainen's robot duel: gather energy, then catch the other robot
preset: light-seeking
problem: contest
arena: board
population: 100
generations: 600
fitness: {measure: wins, trials: 4, draw: 0.2, light_bonus: 0.55, yardstick: hunter}
opponents: {species_champions: 1, hall_of_fame: 3}
champion: {validation_trials: 32, final_trials: 400}
robot:
  radius: 10
  speed: 1.33
  turn: 0.24
  drive: steering
  sensors:
    - {kind: light, angle: 90, view: 180, gain: 1, near: 20, noise: 0}
    - {kind: light, angle: 30, view: 60, gain: 1, near: 20, noise: 0}
    - {kind: light, angle: 0, view: 30, gain: 1, near: 20, noise: 0}
    - {kind: light, angle: -30, view: 60, gain: 1, near: 20, noise: 0}
    - {kind: light, angle: -90, view: 180, gain: 1, near: 20, noise: 0}
    - {kind: robot, angle: 90, view: 180, gain: 1, near: 200, noise: 0}
    - {kind: robot, angle: 30, view: 60, gain: 1, near: 200, noise: 0}
    - {kind: robot, angle: 0, view: 30, gain: 1, near: 200, noise: 0}
    - {kind: robot, angle: -30, view: 60, gain: 1, near: 200, noise: 0}
    - {kind: robot, angle: -90, view: 180, gain: 1, near: 200, noise: 0}
    - {kind: range, range: 3}
    - {kind: energy_lead, scale: 200}
rules:
  tick: 1
  max_ticks: 750
  reach: 20
  on_stall: bump
  on_contact: fight
  energy: {start: 2000, per_tick: 0, per_move: 1, per_light: 500}
