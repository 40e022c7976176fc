"""Making the next generation: species, shares of offspring, crossover and mutation."""
