# Eight T-shaped corridors of four sizes, in which a light shows the way for ten ticks
lights: {edible: false, shown: [0, 10]}
starts: {shift: 0.1, swivel: 10}
variants:
  - &size1  # a stem of 2 and arms of 1.5
    size: [4, 3]
    obstacles: [{box: [1.5, 2], at: [[0.75, 1], [3.25, 1]]}]
    starts: {poses: [[2, 0.5, 90]]}
    lights: {positions: [[1.55, 0.5]]}
    zones: [{kind: goal, box: [0.6, 1], at: [0.3, 2.5]}, {kind: hazard, box: [0.6, 1], at: [3.7, 2.5]}]
  - <<: *size1
    lights: {positions: [[2.45, 0.5]]}
    zones: [{kind: goal, box: [0.6, 1], at: [3.7, 2.5]}, {kind: hazard, box: [0.6, 1], at: [0.3, 2.5]}]
  - &size2  # a stem of 3 and arms of 3
    size: [7, 4]
    obstacles: [{box: [3, 3], at: [[1.5, 1.5], [5.5, 1.5]]}]
    starts: {poses: [[3.5, 0.5, 90]]}
    lights: {positions: [[3.05, 0.5]]}
    zones: [{kind: goal, box: [0.6, 1], at: [0.3, 3.5]}, {kind: hazard, box: [0.6, 1], at: [6.7, 3.5]}]
  - <<: *size2
    lights: {positions: [[3.95, 0.5]]}
    zones: [{kind: goal, box: [0.6, 1], at: [6.7, 3.5]}, {kind: hazard, box: [0.6, 1], at: [0.3, 3.5]}]
  - &size3  # a stem of 4 and arms of 2
    size: [5, 5]
    obstacles: [{box: [2, 4], at: [[1, 2], [4, 2]]}]
    starts: {poses: [[2.5, 0.5, 90]]}
    lights: {positions: [[2.05, 0.5]]}
    zones: [{kind: goal, box: [0.6, 1], at: [0.3, 4.5]}, {kind: hazard, box: [0.6, 1], at: [4.7, 4.5]}]
  - <<: *size3
    lights: {positions: [[2.95, 0.5]]}
    zones: [{kind: goal, box: [0.6, 1], at: [4.7, 4.5]}, {kind: hazard, box: [0.6, 1], at: [0.3, 4.5]}]
  - &size4  # a stem of 2.5 and arms of 2.5
    size: [6, 3.5]
    obstacles: [{box: [2.5, 2.5], at: [[1.25, 1.25], [4.75, 1.25]]}]
    starts: {poses: [[3, 0.5, 90]]}
    lights: {positions: [[2.55, 0.5]]}
    zones: [{kind: goal, box: [0.6, 1], at: [0.3, 3]}, {kind: hazard, box: [0.6, 1], at: [5.7, 3]}]
  - <<: *size4
    lights: {positions: [[3.45, 0.5]]}
    zones: [{kind: goal, box: [0.6, 1], at: [5.7, 3]}, {kind: hazard, box: [0.6, 1], at: [0.3, 3]}]
