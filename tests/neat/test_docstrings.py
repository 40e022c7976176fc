"""The examples in the docstrings of the engine's public names run, and print what their comments say."""

import inspect
import re

import pytest

from neatarena import neat, simulator

PUBLIC = [getattr(package, name) for package in (neat, simulator) for name in package.__all__]
EXAMPLES = {
    each.__name__: code for each in PUBLIC for code in re.findall(r"```python\n(.*?)```", inspect.getdoc(each), re.S)
}


@pytest.mark.parametrize("name", EXAMPLES)
def test_an_example_runs(name, capsys):
    exec(EXAMPLES[name], {})
    printed = capsys.readouterr().out
    for promised in re.findall(r"print\(.*\)  # ([\[(\d].*?)(?:, which .*)?$", EXAMPLES[name], re.M):
        assert promised in printed
