# XOR, solved in as few evaluations as we know how
problem: xor
generations: 300
fitness: {measure: squared_error, target: 3.9}
