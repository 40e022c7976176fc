import runpy
import sys

import numpy as np
import pytest

from neatarena.neat import plugins

SOURCE = """
import numpy as np

GAIN = 2
TABLE = np.array([1.0, 2.0])
calls = []

def helper(x):
    return np.linalg.inv(x) * GAIN

def unrelated():
    return 7

def mine(x):
    calls.append(1)
    return helper(x) + TABLE[0]
"""


def plugin_from(tmp_path, source, file="mine.py"):
    (tmp_path / file).write_text(source)
    return plugins.Plugin("reward", "mine", runpy.run_path(str(tmp_path / file))["mine"])


def test_a_name_can_be_defined_again_unless_it_is_built_in():
    plugins.register("reward", "twice", abs)
    plugins.register("reward", "twice", round)
    assert plugins.find("reward", "twice").code is round
    plugins.register("reward", "twice", abs, built_in=True)
    with pytest.raises(ValueError, match="built-in term"):
        plugins.register("reward", "twice", round)
    plugins.unregister("reward", "twice")
    with pytest.raises(plugins.MissingPlugin, match=r"no reward is named .twice.*--plugin"):
        plugins.find("reward", "twice")


def test_an_exception_points_at_the_users_last_line_and_not_at_numpy(tmp_path):
    with pytest.raises(plugins.PluginError, match=r"mine.py, line 9: the reward mine raised LinAlgError: Singular"):
        plugin_from(tmp_path, SOURCE).call(np.zeros((2, 2)), shapes=((2, 2),))


@pytest.mark.parametrize(
    ("returned", "complaint"),
    [
        ("None", "must return numbers, not None"),
        ("['a', 'b']", "must return numbers"),
        ("[1, [2]]", "different lengths"),
        ("[1, 2, 3]", r"shape \(2,\), not \(3,\)"),
        ("[1, float('nan')]", "returned nan"),
    ],
)
def test_a_bad_result_points_at_the_definition(tmp_path, returned, complaint):
    with pytest.raises(plugins.PluginError, match=f"mine.py, line 2: the reward mine .*{complaint}"):
        plugin_from(tmp_path, f"\ndef mine():\n    return {returned}\n").call(shapes=((2,),))


@pytest.mark.parametrize(
    ("old", "new", "changes"),
    [
        ("+ TABLE[0]", "- TABLE[0]", True),
        ("* GAIN", "/ GAIN", True),
        ("GAIN = 2", "GAIN = 3", True),
        ("[1.0, 2.0]", "[1.5, 2.0]", True),
        ("return 7", "return 8", False),
        ("def mine(x):", '\n\ndef mine( x ):\n    """Words."""\n    # More words.', False),
    ],
)
def test_the_digest_follows_the_code_that_is_used(tmp_path, old, new, changes):
    before = plugin_from(tmp_path, SOURCE)
    before.call(np.eye(2), shapes=((2, 2),))
    assert (plugin_from(tmp_path, SOURCE.replace(old, new), "other.py").digest != before.digest) == changes


@pytest.mark.parametrize(
    "source",
    [
        "import helpers\ndef mine(): return helpers.scaled(2)",
        "import helpers\ndef mine(): return helpers.LIMIT",
        "import helpers\ndef mine(): return helpers.table[0]",
        "import numpy\ngoal = numpy.array([3, 111])\ndef mine(): return goal[1]",
        "def mine(): return options['speed']\noptions = {'speed': 111}",
        "import types\noptions = types.SimpleNamespace(speeds=[111])\ndef mine(): return options.speeds[0]",
        "import dataclasses\noptions = dataclasses.make_dataclass('O', ['a'])(111)\ndef mine(): return options.a",
        "class A:\n  def __init__(self, a): self.a = [a]\n  def get(self): return self.a[0]\nmine = A(111).get",
        "def make(a): return lambda: a[0]\nmine = make([111])",
        "def mine():\n  log.append(0)\n  return log[0]\nlog = [111]",
        "def mine(): return steps[0]\nsteps = [111, mine]",
    ],
)
def test_the_digest_follows_the_users_modules_and_data_but_not_calls(tmp_path, monkeypatch, source):
    def plugin(number):
        (folder := tmp_path / f"try{len(list(tmp_path.iterdir()))}").mkdir()
        (folder / "helpers.py").write_text(f"LIMIT = {number}\ntable = [{number}]\ndef scaled(x): return x * {number}")
        monkeypatch.syspath_prepend(folder)
        made = plugin_from(folder, source.replace("111", number))
        sys.modules.pop("helpers", None)
        return made

    called = plugin("111")
    called.call(shapes=((),))
    assert called.digest == plugin("111").digest != plugin("222").digest


def test_code_without_a_file_and_classes_have_digests():
    def digest(source):
        names = {"__name__": "typed"}
        exec(source, names)
        return plugins.Plugin("driver", "mine", names["Mine"]).digest

    source = "class Mine:\n    speed = 1\n    def __call__(self, x):\n        return x + 2\n"
    assert digest(source) == digest(source)
    assert len({digest(source), digest(source.replace("1", "3")), digest(source.replace("2", "3"))}) == 3
