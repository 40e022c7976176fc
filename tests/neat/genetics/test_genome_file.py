import json
import pickle
from pathlib import Path

import numpy as np
import pytest

from neatarena import lab, neat

VERSION_1 = Path(__file__).with_name("genome-version-1.json")
TEXT = VERSION_1.read_text(encoding="utf-8")


@pytest.mark.parametrize("recurrent", [False, True])
@pytest.mark.parametrize("more", [{}, {"mutation": {"add_node": 0.5, "add_link": 0.5}}], ids=["auto", "classic"])
def test_evolved_genomes_come_back_bit_for_bit(tmp_path, recurrent, more):
    settings = neat.Settings(population=12, network={"recurrent": recurrent}, **more)
    population, random = neat.Population(3, 2, settings), np.random.default_rng(0)
    for _ in range(25):
        population.tell(population.ask().link_counts + random.random(12))
    assert population.ask().hidden_counts.any()
    for genome in population.ask():
        genome.save(tmp_path / "new/genome.json", overwrite=True)
        assert neat.load(tmp_path / "new/genome.json") == genome


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_a_file_of_version_1_opens_however_an_editor_saved_it(tmp_path, encoding, line_end):
    (tmp_path / "genome.json").write_text(TEXT, encoding=encoding, newline=line_end)
    assert neat.load(str(tmp_path / "genome.json")).network()([3, 1]) == [0.5 + 2 * 3 - 1]


def test_a_champion_file_gives_its_genome(tmp_path):
    champion = lab.load_champion("maze")
    champion.save(tmp_path / "champion.json")
    assert neat.load(tmp_path / "champion.json") == champion.genome


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", ":1: not a genome file"),
        (TEXT[:-20], "not a genome file, or a damaged one"),
        ("[]", "neither a genome file"),
        ("[" * 100_000, "neither a genome file"),
        (pickle.dumps(len), "neither a genome file"),
        (TEXT.replace('"version": 1', '"version": 2'), "version 2, from a newer neatarena"),
        (TEXT.replace('"version": 1', '"version": true'), "its version must be"),
        (TEXT.replace('"genome":', '"genes":'), "damaged: genome: "),
        (TEXT.replace("2.0", "true"), r"genome\.links\.0\.weight"),
        (TEXT.replace("2.0", "NaN"), r"genome\.links\.0\.weight"),
        (TEXT.replace("2.0", "1e13"), "weights and biases must be"),
        (TEXT.replace("enabled", "enable"), r"genome\.links\.0\.enable"),
        (TEXT.replace("identity", "os.system"), r"genome\.nodes\.0\.activation"),
        (TEXT.replace('"source": 1', '"source": 9'), "names a node that does not exist"),
        (TEXT.replace('"source": 1', '"source": 2'), "form a cycle"),
        (TEXT.replace('"inputs": 2', f'"inputs": {10**400}'), "at most"),
    ],
    ids=lambda value: value if len(value) < 40 and isinstance(value, str) else "file",
)
def test_a_bad_file_is_refused_with_its_name_and_the_cause(tmp_path, content, cause):
    path = tmp_path / "bad.json"
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    with pytest.raises(ValueError, match=rf"bad\.json.*{cause}") as refusal:
        neat.load(path)
    assert "\n" not in str(refusal.value)


def test_no_file_is_written_that_would_be_too_large_to_read(tmp_path, monkeypatch):
    genome = neat.load(VERSION_1)
    for module in ("genome", "genome_file"):
        monkeypatch.setattr(f"neatarena.neat.genetics.{module}.MAX_FILE_BYTES", 100)
    for call in (lambda: neat.load(VERSION_1), lambda: genome.save(tmp_path / "genome.json")):
        with pytest.raises(ValueError, match="larger than the limit"):
            call()
    assert not list(tmp_path.iterdir())


def test_saving_loses_no_other_file(tmp_path):
    genome, path = neat.load(VERSION_1), tmp_path / "genome.json"
    other = genome.with_parameters([3.0, -1.0, 0.5])
    genome.save(path)
    genome.save(path)
    with pytest.raises(ValueError, match="overwrite=True"):
        other.save(path)
    assert json.loads(path.read_text()) == json.loads(TEXT)
    other.save(path, overwrite=True)
    assert neat.load(path) == other and list(tmp_path.iterdir()) == [path]


def test_paths_that_name_no_file_are_refused(tmp_path):
    for call in (neat.load, neat.load(VERSION_1).save):
        for path, cause in ((tmp_path, "is a folder"), (None, "must be the path"), ("", "must be the path")):
            with pytest.raises(ValueError, match=cause):
                call(path)
    with pytest.raises(FileNotFoundError):
        neat.load(tmp_path / "missing.json")
