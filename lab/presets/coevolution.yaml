# Two robots that sense each other race for random lights
preset: light-seeking
problem: contest
fitness: {measure: wins, trials: 2, light_bonus: 0.5, yardstick: braitenberg}
opponents: {species_champions: 2, hall_of_fame: 6}
champion: {validation_trials: 16, final_trials: 200}
robot:
  sensors:
    - {kind: light, angle: 40}
    - {kind: light, angle: -40}
    - {kind: wall_warning}
    - {kind: robot, angle: 40, gain: 1}
    - {kind: robot, angle: -40, gain: 1}
