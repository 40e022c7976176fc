import pytest

from neatarena import lab

MAZE = "0\n400\n2\n30 20\n90\n80 70\n80 70\n0 100 100 100\n50 0 50 60\n"


def arena_of(content, tmp_path):
    (tmp_path / "Maze.txt").write_bytes(content)
    return lab.load_config("light-seeking", {"arena": tmp_path / "Maze.txt"}).arena


def test_a_maze_is_flipped_so_that_it_looks_the_same(tmp_path):
    arena = arena_of(MAZE.encode(), tmp_path)
    assert (arena.size, arena.wall_thickness, arena.food) == ((100, 100), 0, 0)
    assert arena.walls == ((0, 0, 100, 0), (50, 100, 50, 40))
    assert arena.starts.poses == ((30, 80, -90),)
    assert [(zone.kind, zone.circle, zone.at) for zone in arena.zones] == [("goal", 5, ((80, 30),))]


@pytest.mark.parametrize(
    "content",
    [
        MAZE.replace("\n", "\r\n").encode("utf-8-sig"),
        MAZE.replace("\n", "\r").encode(),
        MAZE.encode("utf-16"),
        MAZE.replace(" ", "\t").replace("\n", " \n\n").encode(),
        MAZE.replace("100", "1e2").replace("30 20", "30.0, +20").strip().encode(),
        b"# my maze\n" + MAZE.encode(),
        b"2\n30 20\n90\n80 70\n0 100 100 100\n50 0 50 60",
    ],
)
def test_it_does_not_matter_how_it_was_saved(content, tmp_path):
    assert arena_of(content, tmp_path) == arena_of(MAZE.encode(), tmp_path)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (MAZE + "1 2 3 4", ":3: this says that there are 2 walls, but the file lists 3"),
        (MAZE[:-4], ":9: a wall should be 4 numbers, not 3"),
        (MAZE.replace("90", "nan"), ":5: a maze file holds only numbers, not 'nan'"),
        ("0\n400\n2\n", ":3: the maze ends before the start"),
        (MAZE.replace("50 60", "50 100"), r"cannot reach the goal at \(80, 30\)"),
    ],
)
def test_a_bad_maze_is_refused_with_its_line(text, message, tmp_path):
    with pytest.raises(lab.InputError, match=f"Maze.txt.*{message}"):
        arena_of(text.encode(), tmp_path)


def test_a_maze_is_not_taken_for_a_task(tmp_path):
    (tmp_path / "maze.txt").write_text(MAZE)
    with pytest.raises(lab.InputError, match="is an arena; play in it with"):
        lab.load_config(tmp_path / "maze.txt")
