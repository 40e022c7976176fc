# Six rooms joined by narrow doors, with ten random lights that the walls hide
size: [8.4, 5.6]
wall_thickness: 0.12
walls:
  # Each wall is [x1, y1, x2, y2], and the gaps between them are the doors.
  # The way through leads up the left side, down the middle and up the right side.
  - [0.72, 2.8, 4.88, 2.8]
  - [5.6, 2.8, 7.68, 2.8]
  - [2.8, 0, 2.8, 4.88]
  - [5.6, 0.72, 5.6, 5.6]
lights:
  count: 10
  margin: 0.5
starts:
  margin: 0.6
