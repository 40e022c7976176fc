# Stanley and Miikkulainen's 600 × 600 duelling board, with nine foods in a random symmetric layout
size: [600, 600]
lights:
  count: 9
  margin: 60
  mirrored: true
starts:
  poses: [[100, 300, 180], [500, 300, 0]]
