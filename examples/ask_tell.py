"""Run the generations in a loop of your own: ask for the genomes, score them, and tell the population the scores."""

from neatarena import neat

examples = neat.Examples([[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0])
population = neat.Population(inputs=2, outputs=1, seed=1)

for _ in range(100):
    genomes = population.ask()
    fitness = examples.screen(genomes)  # one number for each genome
    generation = population.tell(fitness)
    if generation.number % 20 == 0:
        print(f"generation {generation.number}: {len(generation.species)} species, best {generation.best}")
