# An empty 7 × 7 m room with ten random lights
size: [7, 7]
lights:
  count: 10
  margin: 0.5
starts:
  margin: 1
  mirrored: true
