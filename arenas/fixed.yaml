# An empty 7 × 7 m room with Dolson and Park's ten fixed lights
size: [7, 7]
lights:
  positions: [[3, 6], [4, 6], [2, 4.5], [5, 4.5], [1, 3.5], [6, 3.5], [2, 2.5], [5, 2.5], [3, 1], [4, 1]]
starts:
  margin: 1
  mirrored: true
