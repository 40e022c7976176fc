# Balance two poles on one cart, without seeing how fast anything moves
problem: poles
population: 150
generations: 400
# 1 for lasting 100,000 steps, and 0.32 for lasting 1,000 from 200 of 625 other starts
fitness: {target: 1.32}
