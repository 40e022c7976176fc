import pymunk

from neatarena.simulator import chipmunk


def test_what_is_written_into_a_segment_is_what_pymunk_reads():
    segment = pymunk.Segment(None, (0, 0), (1, 0), 0)
    memory = chipmunk._doubles(segment, chipmunk.SEGMENT.itemsize // 8).view(chipmunk.SEGMENT)
    memory[0] = 1, 2, 3, 4, 5, 6, 7
    assert (*segment.a, *segment.b, *segment.normal, segment.radius) == (1, 2, 3, 4, 5, 6, 7)
