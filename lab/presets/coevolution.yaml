# Two robots that sense each other race for random lights
preset: light-seeking
problem: contest
generations: 100
fitness: {measure: wins, trials: 4, light_bonus: 0.5, yardstick: braitenberg}
opponents: {species_champions: 1, hall_of_fame: 4}
champion: {validation_trials: 16, final_trials: 400}
mutation: {initial_sigma: 3}
robot:
  sensors:
    - {kind: light, angle: 135, view: 90, near: 0.5, gain: 1}
    - {kind: light, angle: 60, view: 70, near: 0.5, gain: 1}
    - {kind: light, angle: 15, view: 50, near: 0.5, gain: 1}
    - {kind: light, angle: -15, view: 50, near: 0.5, gain: 1}
    - {kind: light, angle: -60, view: 70, near: 0.5, gain: 1}
    - {kind: light, angle: -135, view: 90, near: 0.5, gain: 1}
    - {kind: wall_warning, range: 0.3}
    - {kind: robot, angle: 40, view: 100, near: 0.5, gain: 1}
    - {kind: robot, angle: -40, view: 100, near: 0.5, gain: 1}
