# One robot with three sensors eats lights to stay alive
problem: solo
arena: open
generations: 60
population: 150
fitness: {measure: survival, trials: 12}
network: {hidden_activations: [tanh], output_activation: tanh}
