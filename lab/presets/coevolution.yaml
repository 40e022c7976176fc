# Two robots that sense each other race for random lights
preset: light-seeking
problem: contest
generations: 150
fitness: {measure: wins, trials: 6, light_bonus: 0.5, yardstick: braitenberg}
opponents: {species_champions: 1, hall_of_fame: 3}
champion: {validation_trials: 32, final_trials: 400}
robot:
  # With `near` this small, readings seldom reach their top of 1, so the nearest light outshines the others.
  sensors:
    - {kind: light, angle: 135, view: 100, near: 0.3, gain: 0.5}
    - {kind: light, angle: 60, view: 90, near: 0.3, gain: 0.5}
    - {kind: light, angle: 15, view: 60, near: 0.3, gain: 0.5}
    - {kind: light, angle: -15, view: 60, near: 0.3, gain: 0.5}
    - {kind: light, angle: -60, view: 90, near: 0.3, gain: 0.5}
    - {kind: light, angle: -135, view: 100, near: 0.3, gain: 0.5}
    - {kind: wall_warning, range: 0.25}
    - {kind: robot, angle: 40, view: 100, near: 0.3, gain: 0.2}
    - {kind: robot, angle: -40, view: 100, near: 0.3, gain: 0.2}
