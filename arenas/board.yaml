# Stanley and Miikkulainen's 600 × 600 duelling board, with nine foods in a random symmetric layout
size: [600, 600]
lights:
  count: 9
  margin: 60
  mirrored: true
starts:
  # Each is [x, y, heading in degrees], so the robots start facing away from each other.
  poses: [[100, 300, 180], [500, 300, 0]]
