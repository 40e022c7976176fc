import io

import numpy as np
import pytest
import shapely
from PIL import Image, ImageDraw

from neatarena import lab
from neatarena.arenas import Arena
from neatarena.arenas.plan import plan_of, solid_area

# In an 8 × 4 arena, the pictures below make the top left quarter solid.
QUARTER = shapely.box(0, 2, 4, 4)


def quarter(mode, ink, paper, size=(400, 200)):
    picture = Image.new(mode, size, paper)
    picture.paste(Image.new(mode, (size[0] // 2, size[1] // 2), ink))
    return picture


def area_of(picture, path, solid="dark", size=(8, 4), **options):
    picture.save(path, **options)
    return solid_area(Arena(size=size, map=path, map_solid=solid))


def with_palette():
    picture = quarter("P", 1, 0)
    picture.putpalette([0, 0, 0, 20, 0, 90])
    picture.info["transparency"] = 0
    return picture


@pytest.mark.parametrize(
    ("name", "picture"),
    [
        ("a.png", quarter("RGB", "black", "white")),
        ("a.pbm", quarter("1", 0, 1)),
        ("tiny.pbm", quarter("1", 0, 1, (2, 2))),
        ("a.jpg", quarter("RGB", "navy", "yellow")),
        ("cmyk.jpg", quarter("CMYK", (0, 0, 0, 255), (0, 0, 0, 0))),
        ("grey.png", quarter("L", 100, 160)),
        ("clear.png", quarter("RGBA", (0, 0, 0, 255), (0, 0, 0, 0))),
        ("faint.png", quarter("LA", (0, 200), (0, 60))),
        ("palette.png", with_palette()),
        ("palette.gif", with_palette()),
        ("16.png", quarter("I;16", 20_000, 50_000)),
        ("16.pgm", quarter("I;16", 20_000, 50_000)),
        ("float.tiff", quarter("F", 0.2, 0.9)),
        ("a.webp", quarter("RGB", "black", "white")),
    ],
)
def test_the_dark_part_of_any_picture_is_solid(name, picture, tmp_path):
    assert area_of(picture, tmp_path / name).hausdorff_distance(QUARTER) < 0.025


def test_a_picture_is_read_the_way_up_that_it_is_shown(tmp_path):
    exif = Image.Exif()
    exif[0x0112] = 6  # to be shown turned a quarter clockwise
    stored = quarter("L", 0, 255).rotate(90, expand=True)
    assert area_of(stored, tmp_path / "a.jpg", exif=exif).hausdorff_distance(QUARTER) < 0.025


@pytest.mark.parametrize("picture", [quarter("L", 255, 0), quarter("RGBA", "white", (0, 0, 0, 0))])
def test_the_light_part_can_be_solid_instead(picture, tmp_path):
    assert area_of(picture, tmp_path / "a.png", "light").hausdorff_distance(QUARTER) < 0.025


def test_a_smooth_ring_becomes_few_edges_and_keeps_its_hole(tmp_path):
    large = Image.new("L", (1600, 1600), 255)
    ImageDraw.Draw(large).ellipse((200, 200, 1399, 1399), outline=0, width=200)
    area = area_of(large.reduce(4), tmp_path / "a.png", size=(8, 8))
    ring = shapely.Point(4, 4).buffer(3) - shapely.Point(4, 4).buffer(2)
    assert area.hausdorff_distance(ring) < 0.025
    assert len(plan_of(Arena(size=(8, 8), map=tmp_path / "a.png")).solids) < 130


@pytest.mark.parametrize("side", [20, 200, 1500])
def test_a_diagonal_line_one_pixel_wide_has_no_holes(side, tmp_path):
    area = area_of(Image.fromarray(~np.eye(side, dtype=bool)), tmp_path / "a.png", size=(8, 8))
    assert all(area.intersects(shapely.LineString([(0, 0), (x, 8), (8, 8)])) for x in np.linspace(0.1, 8, 50))
    assert area.area < 16 * 8 / side


def test_a_config_keeps_the_outlines_and_not_the_file(tmp_path, monkeypatch):
    (tmp_path / "Worlds").mkdir()
    quarter("L", 0, 255).save(tmp_path / "Worlds/My Room.PNG")
    (tmp_path / "Worlds/task.yaml").write_text("preset: light-seeking\narena: {size: [8, 4], map: My Room.PNG}")
    monkeypatch.chdir(tmp_path)
    config = lab.load_config("Worlds/task.yaml")
    (tmp_path / "Worlds/My Room.PNG").unlink()
    again = lab.load_config(lab.init(config, "again.yaml"))
    assert again.arena == config.arena
    assert solid_area(again.arena).hausdorff_distance(QUARTER) < 0.025


def saved(picture, kind="PNG"):
    picture.save(file := io.BytesIO(), kind)
    return file.getvalue()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "is not a picture"),
        (saved(quarter("L", 0, 255))[:-60], "is a damaged one"),
        (saved(quarter("L", 0, 255), "EPS"), "is not a picture"),
        (b"P4 5000 5000 ", "more than the limit of 16,777,216 pixels"),
        (b"P4 50000 50000 ", "more than the limit of 16,777,216 pixels"),
        (saved(quarter("L", 170, 255)), "nothing in a.png is darker than middle grey"),
        (saved(Image.fromarray(np.random.default_rng(0).random((200, 200)) < 0.5)), "too much detail"),
        (saved(Image.new("L", (300, 300), 0)), "no free room"),
    ],
    ids=range(8),
)
def test_a_picture_that_cannot_be_a_map_is_refused(content, cause, tmp_path):
    (tmp_path / "a.png").write_bytes(content)
    with pytest.raises(lab.InputError, match=f"arena.map: .*{cause}"):
        lab.load_config("light-seeking", {"arena.map": tmp_path / "a.png"})
