# Stanley and Miikkulainen's robot duel: gather energy, then catch the other robot
problem: contest
arena: board
population: 100
generations: 100
fitness: {measure: wins, trials: 2, yardstick: hunter}
opponents: {species_champions: 4, hall_of_fame: 8}
champion: {validation_trials: 16, final_trials: 200}
network: {recurrent: true, hidden_activations: [sigmoid], output_activation: sigmoid}
mutation: {add_node: 0.01, add_link: 0.1}
species: {excess: 1, disjoint: 1, weight: 2, target: 10}
robot:
  radius: 10
  speed: 1.33
  turn: 0.24
  drive: steering
  sensors:
    - {kind: light, angle: 144, view: 72, gain: 1, near: 60, noise: 0}
    - {kind: light, angle: 72, view: 72, gain: 1, near: 60, noise: 0}
    - {kind: light, angle: 0, view: 72, gain: 1, near: 60, noise: 0}
    - {kind: light, angle: -72, view: 72, gain: 1, near: 60, noise: 0}
    - {kind: light, angle: -144, view: 72, gain: 1, near: 60, noise: 0}
    - {kind: robot, angle: 144, view: 72, gain: 1, near: 150, noise: 0}
    - {kind: robot, angle: 72, view: 72, gain: 1, near: 150, noise: 0}
    - {kind: robot, angle: 0, view: 72, gain: 1, near: 150, noise: 0}
    - {kind: robot, angle: -72, view: 72, gain: 1, near: 150, noise: 0}
    - {kind: robot, angle: -144, view: 72, gain: 1, near: 150, noise: 0}
    - {kind: range, range: 60}
    - {kind: energy_lead, scale: 500}
rules:
  tick: 1
  max_ticks: 750
  reach: 20
  on_stall: bump
  on_contact: fight
  energy: {start: 2000, per_tick: 0, per_move: 1, per_light: 500}
