# The paper's open questions: when to prune, what to delete, and what the rates do
title: The open questions of pruning
task: paper-light-seeking
seeds: 15
set: {pruning.scale_rates: false}
tasks:
  when to prune:
    note: Every schedule on the paper's light seeking, with unscaled rates, at both sets of mutation rates.
    set: {champion.final_trials: 100}
    arms: [none, threshold, random, stagprune, blended, phased, adaptive]
    grid:
      mutation:
        - {add_node: 0.03, add_link: 0.05}
        - {add_node: 0.1, add_link: 0.1}
  which one to delete:
    note: Threshold (5, 5) deletes any node or link, one with small weights, or one with little measured effect.
    set: &fast-threshold
      pruning.strategy: threshold
      mutation: {add_node: 0.1, add_link: 0.1}
      champion.final_trials: 100
    grid:
      pruning.choose: [random, magnitude, saliency]
  nodes or links:
    note: Threshold (5, 5) deletes both, only nodes, or only links.
    set: *fast-threshold
    grid:
      pruning.delete: [both, nodes, links]
  fitness-scaled rates:
    note: Structural change slows as mean fitness rises, with and without pruning.
    set: *fast-threshold
    arms:
      none:
      none-scaled: {pruning.strategy: none, pruning.scale_rates: true}
      threshold:
      threshold-scaled: {pruning.scale_rates: true}
  the blog's variant:
    note: XOR until it is solved, all at the same mutation rates. Each gradient step counts as an evaluation.
    task: blog-xor
    seeds: 50
    arms:
      standard NEAT:
        mutation.before_crossover: false
        species: {normalise: false, threshold: 3, grouping: representative, min_gain: 0}
        selection: {inherit: either, interspecies: 0.001, offspring: raw}
        freeze.plateau: null
      blog: {}
      blog without descent: {freeze.plateau: null}
      blog with stagprune: {pruning.strategy: stagprune}
