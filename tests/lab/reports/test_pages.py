import base64
import math
import os
import shutil
from html.parser import HTMLParser
from urllib.parse import unquote
from xml.etree import ElementTree

import pytest

from neatarena import lab

NAMES = ("<b>=1+1", "=SUM($A$1) 脳")


class Parsed(HTMLParser):
    def __init__(self, page):
        super().__init__()
        self.tags, self.text, self.pictures, self.links = set(), "", {}, []
        self.feed(page.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        attributes = dict(attributes)
        if tag == "img":
            svg = base64.b64decode(attributes["src"].removeprefix("data:image/svg+xml;base64,"), validate=True)
            self.pictures[attributes["alt"]] = list(ElementTree.fromstring(svg).itertext())
        if tag == "a" and not attributes["href"].startswith("#"):
            self.links.append(unquote(attributes["href"]))

    def handle_data(self, text):
        self.text += text


def test_names_stay_text_in_the_page_the_figures_and_the_csv(mixed, rows_of):
    report = mixed[1].report
    page = Parsed(report.page)
    assert not page.tags & {"b", "script", "link"}
    assert "<script>alert(1)</script>" in page.text
    for name in NAMES:
        assert name in page.text
        assert all(name in page.pictures[title] for title in ("Evolution", "Fitness against size", "Cross-play"))
        assert f"{name} − none" in page.pictures["Effect sizes"]
    for path in (mixed[1].folder / "runs.csv", *report.files.glob("*.csv")):
        assert {row["arm"] for row in rows_of(path)} - {"none"} == {"<b>=1+1", "'=SUM($A$1) 脳"}


def test_identical_arms_show_no_difference(mixed):
    report = mixed[1].report
    twins = [row for row in report.comparisons if (row["arm"], row["against"]) == (NAMES[1], "none")]
    assert len({row["task"] for row in twins}) == 3
    assert not {row["verdict"] for row in twins} & {"higher", "lower"}
    assert f"{NAMES[1]} against none: no difference at any seed." in report.findings["paper-light-seeking"]


def test_no_interval_reaches_past_what_is_possible(mixed, rows_of):
    report, ends = mixed[1].report, set()
    for path in report.files.glob("*-curves.csv"):
        for row in rows_of(path):
            low, mean, high = (float(row[name]) for name in ("low", "mean", "high"))
            most = 1 if row["curve"] == "pruning_share" else math.inf
            assert (row["curve"] == "species") <= low <= mean <= high <= most
            ends.add((low, low < mean))
    assert (0, True) in ends
    for row in report.comparisons:
        most = 1 if row["measure"] in ("solved", "cross_play", "spinning", "idle") else math.inf
        assert -most <= row["difference_low"] <= row["difference"] <= row["difference_high"] <= most
    # None of six XOR runs this short is solved, and 1 - 0.025 ** (1 / 6) is 0.459.
    assert "0.000\n(0.000 to 0.459)" in Parsed(report.page).text


def test_every_link_leads_to_a_file_that_the_product_reads(mixed):
    folder, page = mixed[1].folder, Parsed(mixed[1].report.page)
    assert {folder / link for link in page.links} == set(mixed[1].report.files.iterdir())
    assert {"The fixed lights", "The network of none", "The path of none"} <= page.pictures.keys()
    champion = lab.load_champion(folder / "report-files/2-paper-light-seeking-1-none.json")
    config = folder / "report-files/2-paper-light-seeking-1-none.yaml"
    assert lab.load_config(config).task == champion.task


@pytest.mark.parametrize(
    ("preset", "pictures"),
    [
        ("xor", set()),
        ("maze", {"Champion", "Braitenberg", "Forager"}),
        ("coevolution", {"Champion against hunter", "The generations' champions against each other"}),
    ],
)
def test_a_run_has_a_report(small_run, tmp_path, preset, pictures):
    name = "&lt;b&gt;run" if os.name == "nt" else "<b>run"  # Windows allows no < in a name
    run = shutil.copytree(small_run(preset), tmp_path / name)
    report = lab.report(run)
    page = Parsed(report.page)
    assert page.pictures.keys() >= pictures | {"Its network", "Curves"}
    assert "Hunter" not in page.pictures
    with lab.RunReader(run) as reader:
        assert ("Species and pruning phases" in page.pictures) == any(row["species"] > 1 for row in reader.history())
    assert "b" not in page.tags and name in page.text
    assert f"Links: {lab.load_champion(run).genome.link_count}." in page.text
    assert {run / link for link in page.links} == set(report.files.iterdir())
    assert (report.files / "history.csv").read_bytes() == (run / "history.csv").read_bytes()


def test_a_report_overwrites_nothing_unasked(small_run, tmp_path):
    run, page = small_run("xor"), tmp_path / "page.html"
    page.write_text("mine")
    (tmp_path / "other-files").mkdir()
    for folder, out, message in [
        (run, page, "already exists"),
        (run, tmp_path / "other.html", "already exists"),
        (run, tmp_path / "page.pdf", r"must end in \.html"),
        (tmp_path, None, "neither a run folder nor a study folder"),
    ]:
        with pytest.raises(lab.InputError, match=message):
            lab.report(folder, out)
    assert page.read_text() == "mine"
    assert lab.report(run, page, overwrite=True).page.read_text(encoding="utf-8").startswith("<!DOCTYPE html>")
