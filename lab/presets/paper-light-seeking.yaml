# Light seeking with Dolson and Park's settings
preset: paper-xor
problem: solo
arena: open
robot:
  sensors:
    - {kind: light, angle: 40}
    - {kind: light, angle: -40}
    - {kind: wall_warning}
fitness: {measure: survival, trials: 3, target: null}
pruning: {strategy: stagprune, warmup: 5, period: 5, patience: 7, scale_rates: null}
network: {hidden_activations: [steep_tanh], output_activation: steep_tanh}
