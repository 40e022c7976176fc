# Two robots race for fixed lights, with Dolson and Park's settings
preset: paper-light-seeking
problem: contest
arena: fixed
fitness: {measure: lights, trials: 2, yardstick: braitenberg}
opponents: {species_champions: 1, hall_of_fame: 0}
champion: {validation_trials: 8, final_trials: 50}
