# Five rooms joined by doors, with ten random lights that the walls hide
size: [9, 7]
wall_thickness: 0.12
walls:
  # The hall runs from bottom to top, with two doors on each side.
  - [3.3, 0, 3.3, 1.0]
  - [3.3, 2.2, 3.3, 4.8]
  - [3.3, 6.0, 3.3, 7]
  - [5.7, 0, 5.7, 1.6]
  - [5.7, 2.8, 5.7, 5.0]
  - [5.7, 6.2, 5.7, 7]
  # Between the two rooms of each side
  - [1.2, 3.5, 3.3, 3.5]
  - [5.7, 4.0, 9, 4.0]
lights:
  count: 10
  margin: 0.5
starts:
  margin: 0.6
