# Six rooms joined by narrow doors, with ten random lights that the walls hide
size: [9, 6]
wall_thickness: 0.12
walls:
  # The doors lead up the left side, down the middle and up the right side.
  - [0, 3, 1.1, 3]
  - [1.9, 3, 4.1, 3]
  - [4.9, 3, 7.1, 3]
  - [7.9, 3, 9, 3]
  - [3, 0, 3, 4.1]
  - [3, 4.9, 3, 6]
  - [6, 0, 6, 1.1]
  - [6, 1.9, 6, 6]
lights:
  count: 10
  margin: 0.5
starts:
  margin: 0.6
