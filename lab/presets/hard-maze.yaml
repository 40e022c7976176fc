# Lehman and Stanley's hard maze, where heading for the goal leads to a dead end; novelty search solves it
# The map is from Joel Lehman's mazerobot-python, under the MIT licence in maze-maps-licence.txt.
problem: solo
population: 100
generations: 1000
selection: {objective: novelty}
# The target is to end within 5 of the goal. Nothing is left to chance, so one trial tells all.
fitness: {terms: {goal_reached: 1, goal_distance: -0.001}, trials: 1, target: 0.995}
champion: {validation_trials: 1, final_trials: 1, test_trials: 10}
arena:
  size: [195, 202]
  wall_thickness: 0
  walls:
    - [41, 197, 3, 194]
    - [3, 194, 4, 153]
    - [4, 153, 57, 149]
    - [4, 153, 7, 0]
    - [7, 0, 195, 4]
    - [195, 4, 186, 194]
    - [186, 194, 39, 197]
    - [56, 148, 56, 45]
    - [57, 96, 158, 40]
    - [77, 1, 108, 38]
    - [6, 122, 33, 81]
    - [192, 56, 87, 111]
    - [56, 147, 133, 172]
  zones: [{kind: goal, circle: 5, at: [31, 182]}]
  lights: {count: 0}
  starts: {poses: [[36, 18, 0]]}
robot:
  radius: 8
  drive: throttle
  speed: 3
  turn: 0.05235987756  # 3 degrees a tick
  ramp_time: 6
  sensors:
    - {kind: range, angles: [-90, -45, 0, 45, 90, 180], range: 100, from_centre: true}
    - {kind: goal_slice, ring: 4}
rules:
  tick: 1
  max_ticks: 400
  on_stall: bump
  slide: false
  energy: {per_tick: 0}
