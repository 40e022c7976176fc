# Lehman and Stanley's medium maze, a corridor of dead ends, with the robot of hard-maze
# The map is from Joel Lehman's mazerobot-python, under the MIT licence in maze-maps-licence.txt.
preset: hard-maze
arena:
  size: [293, 134]
  walls:
    - [293, 127, 289, 4]
    - [289, 4, 6, 0]
    - [6, 0, 8, 129]
    - [8, 129, 292, 127]
    - [241, 4, 58, 69]
    - [114, 127, 73, 92]
    - [130, 43, 107, 88]
    - [196, 126, 139, 83]
    - [219, 12, 182, 71]
    - [267, 125, 214, 71]
    - [271, 5, 237, 46]
  zones: [{kind: goal, circle: 5, at: [270, 34]}]
  starts: {poses: [[30, 112, 0]]}
