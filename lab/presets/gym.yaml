# Any Gymnasium environment, chosen with env=ID
problem: gym
env: CartPole-v1
population: 100
generations: 100
fitness: {trials: 2}
