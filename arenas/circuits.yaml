# Ten closed tracks from pictures: six to train on, and four to test on
size: [12, 9]
lights: {count: 0}
starts: {shift: 0.15, swivel: 20}
variants:
  - map: tracks/oval.png
    starts: {poses: [[6, 1.3, 0]]}
    zones:
      - kind: checkpoint
        circle: 0.8
        at: [[8.6, 1.4], [10.4, 3.2], [10.4, 5.8], [8.6, 7.6], [6, 7.7], [3.4, 7.6], [1.6, 5.8], [1.6, 3.2], [3.4, 1.4], [6, 1.3]]
  - map: tracks/bean.png
    starts: {poses: [[6, 1.2, -180]]}
    zones:
      - kind: checkpoint
        circle: 0.9
        at: [[3, 1.4], [1.3, 3.8], [1.5, 6.7], [4.2, 7.4], [6, 5], [7.8, 7.4], [10.5, 6.7], [10.7, 3.8], [9, 1.4], [6, 1.2]]
  - map: tracks/boot.png
    starts: {poses: [[5, 1.1, 3]]}
    zones:
      - kind: checkpoint
        circle: 0.8
        at: [[7.9, 1], [10.6, 1.8], [9.3, 3.9], [6.5, 3.8], [5.1, 6.1], [3.5, 8], [1.2, 6.5], [0.9, 3.7], [2.2, 1.2], [5, 1.1]]
  - map: tracks/clover.png
    starts: {poses: [[6, 2.8, -179]]}
    zones:
      - kind: checkpoint
        circle: 0.8
        at: [[3, 1], [1.6, 3.3], [1.6, 5.7], [3, 8], [6, 6.2], [9, 8], [10.4, 5.7], [10.4, 3.3], [9, 1], [6, 2.8]]
  - map: tracks/hairpin.png
    starts: {poses: [[5, 1, 0]]}
    zones:
      - kind: checkpoint
        circle: 0.8
        at: [[9.1, 1], [9.5, 3.5], [5.4, 3.2], [5.8, 5.8], [9.9, 5.7], [8.8, 8], [4.6, 8], [1.3, 6.4], [1.4, 2.3], [5, 1]]
  - map: tracks/waves.png
    starts: {poses: [[6, 1, 179]]}
    zones:
      - kind: checkpoint
        circle: 0.8
        at: [[2.5, 1.1], [1, 3.9], [1.2, 7.3], [3.3, 6], [5.1, 3.8], [6.2, 7.1], [8.5, 6], [11, 3.9], [9.5, 1], [6, 1]]
test_variants:
  - map: tracks/triangle.png
    starts: {poses: [[6, 1.1, -180]]}
    zones:
      - kind: checkpoint
        circle: 0.8
        at: [[3.5, 1.1], [1.4, 2], [2.7, 4.2], [4.2, 6.2], [6, 7.9], [7.8, 6.2], [9.3, 4.2], [10.6, 2], [8.5, 1.1], [6, 1.1]]
  - map: tracks/hourglass.png
    starts: {poses: [[3, 1.2, -2]]}
    zones:
      - kind: checkpoint
        circle: 0.8
        at: [[5.5, 3.1], [8, 1.5], [10.6, 2.5], [11.1, 5.7], [8.9, 7.8], [6.4, 5.9], [4, 7.4], [1.3, 6.7], [1.1, 3.4], [3, 1.2]]
  - map: tracks/hook.png
    starts: {poses: [[5, 1, -179]]}
    zones:
      - kind: checkpoint
        circle: 0.8
        at: [[1.5, 2.1], [1, 6], [4.1, 8.1], [8.1, 8.1], [10.7, 6.2], [7, 5.9], [3.7, 4.6], [6.9, 3.4], [8.9, 1.4], [5, 1]]
  - map: tracks/star.png
    starts: {poses: [[6, 2.4, 2]]}
    zones:
      - kind: checkpoint
        circle: 0.8
        at: [[8.7, 1.1], [9.2, 3.3], [10.7, 5.6], [8.1, 6.2], [5.9, 8.1], [3.8, 6.1], [1.2, 5.7], [2.8, 3.3], [3.4, 1], [6, 2.4]]
