# Two robots that sense each other race for random lights
preset: light-seeking
problem: contest
generations: 80
fitness: {measure: wins, trials: 4, light_bonus: 0.5, yardstick: braitenberg}
opponents: {species_champions: 1, hall_of_fame: 4}
champion: {validation_trials: 16, final_trials: 200}
robot:
  sensors:
    - {kind: light, angle: 40}
    - {kind: light, angle: -40}
    - {kind: wall_warning}
    - {kind: robot, angle: 40, gain: 0.1}
    - {kind: robot, angle: -40, gain: 0.1}
