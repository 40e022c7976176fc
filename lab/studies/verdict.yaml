# Does pruning give better behaviour on tasks that need structure?
title: The verdict on pruning
seeds: 18
# The first three arms are classic NEAT, and differ only in when they prune. The last is another search.
arms:
  # These did best of three sets that were tried without pruning, on seeds from 100.
  none: &classic
    algorithm: classic
    network.hidden_activations: [tanh]
    mutation:
      add_node: 0.03
      add_link: 0.3
      initial_sigma: 2
      bias_sigma: 0.2
      sigma_spread: 4
      difference: 0.4
      replace: 0.02
    species.stagnation: 14  # the limit that stagprune has anyway
  threshold: *classic
  stagprune: *classic
  default: {algorithm: auto}
tasks:
  t-maze:
    note: A run has solved it once its champion is right in about 19 trials of 20. The new layouts are other corridors.
    set: &robots
      generations: 60
      stop_when_solved: false
      fitness.target: 0.9
      network: {recurrent: true, output_activation: tanh}
      champion: {validation_trials: 32, finalists: 8, final_trials: 100, test_trials: 400}
    retests:
      sensor noise: &noise {sensor_noise: 0.3}
      new layouts:
        arena.variants:
          - &short  # a stem of 1.5 and arms of 3.5
            size: [8, 2.5]
            obstacles: [{box: [3.5, 1.5], at: [[1.75, 0.75], [6.25, 0.75]]}]
            starts: {poses: [[4, 0.5, 90]]}
            lights: {positions: [[3.55, 0.5]]}
            zones: [{kind: goal, box: [0.6, 1], at: [0.3, 2]}, {kind: hazard, box: [0.6, 1], at: [7.7, 2]}]
          - <<: *short
            lights: {positions: [[4.45, 0.5]]}
            zones: [{kind: goal, box: [0.6, 1], at: [7.7, 2]}, {kind: hazard, box: [0.6, 1], at: [0.3, 2]}]
          - &long  # a stem of 5.5 and arms of 1.5, all 1.3 wide
            size: [4.3, 6.8]
            obstacles: [{box: [1.5, 5.5], at: [[0.75, 2.75], [3.55, 2.75]]}]
            starts: {poses: [[2.15, 0.5, 90]]}
            lights: {positions: [[1.7, 0.5]]}
            zones: [{kind: goal, box: [0.6, 1.3], at: [0.3, 6.15]}, {kind: hazard, box: [0.6, 1.3], at: [4, 6.15]}]
          - <<: *long
            lights: {positions: [[2.6, 0.5]]}
            zones: [{kind: goal, box: [0.6, 1.3], at: [4, 6.15]}, {kind: hazard, box: [0.6, 1.3], at: [0.3, 6.15]}]
  homing:
    note: In the new layouts the room is a metre wider, or the charger is 0.7 metres off the centre.
    set: {<<: *robots, fitness.target: 0.7, fitness.trials: 4}
    retests:
      sensor noise: *noise
      new layouts:
        arena.variants:
          - {size: [6, 5]}
          - {zones: [{kind: charger, circle: 0.5, at: [2, 3]}], lights: {positions: [[2, 3]]}}
  medium-maze:
    note: >-
      All arms select by fitness, not by novelty, and a run stops once it has reached the goal. In the new layouts the
      robot starts up to 2 units and 5 degrees away from its usual pose.
    set:
      selection.objective: fitness
      population: 150
      generations: 300
      network: {recurrent: true, output_activation: tanh}
      champion.test_trials: 200
    retests:
      sensor noise: {sensor_noise: 0.05}
      new layouts: {arena.starts: {shift: 2, swivel: 5}}
  poles:
    note: >-
      A run stops once it passes Stanley and Miikkulainen's test. Genomes breed by how calmly they balance, which the
      curves show, while a champion's fitness is its score in that test. In the new layouts both poles are a fifth longer.
    seeds: 30
    set: {generations: 300}
    retests:
      sensor noise: {sensor_noise: 0.01}
      new layouts: {cart.poles: [1.2, 0.12]}
  duel:
    note: >-
      These runs have an eighth of the preset's bouts. All arms have the faint sensors that classic NEAT needs, and
      classic NEAT has the rates that were tuned for them. Every champion's fitness is against the same scripted hunter.
      In the new layouts the board is oblong, with 15 foods and random starts.
    seeds: 12
    set:
      generations: 150
      fitness.trials: 2
      champion: {validation_trials: 16, finalists: 8, final_trials: 200}
      robot.sensors:
        - {kind: light, angles: [90, -90], view: 180, gain: 1, near: 20, noise: 0}
        - {kind: light, angles: [30, -30], view: 60, gain: 1, near: 20, noise: 0}
        - {kind: light, view: 30, gain: 1, near: 20, noise: 0}
        - {kind: robot, angles: [90, -90], view: 180, gain: 0.003, near: 400, noise: 0}
        - {kind: robot, angles: [30, -30], view: 60, gain: 0.003, near: 400, noise: 0}
        - {kind: robot, view: 30, gain: 0.003, near: 400, noise: 0}
        - {kind: range, range: 3}
        - {kind: energy_lead, scale: 100000}
    arms:
      none: &tuned {algorithm: classic, pruning.choose: random, species.stagnation: 14}
      threshold: *tuned
      stagprune: *tuned
      default: {algorithm: auto}
    retests:
      sensor noise: *noise
      new layouts: {arena: {size: [750, 500], lights: {count: 15}, starts: {poses: [], margin: 60, mirrored: true}}}
