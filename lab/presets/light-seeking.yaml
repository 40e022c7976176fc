# One robot with three sensors eats lights to stay alive
problem: solo
arena: open
population: 100
generations: 110
fitness: {measure: survival, trials: 20}
champion: {validation_trials: 200, final_trials: 1500}
robot:
  sensors:
    - {kind: light, angle: 40}
    - {kind: light, angle: -40}
    - {kind: wall_warning}
