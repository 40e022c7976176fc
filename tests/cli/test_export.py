import runpy

from typer.testing import CliRunner

from neatarena import lab
from neatarena.cli.app import app


def test_an_exported_xor_champion_computes_xor(tmp_path):
    run, out = lab.evolve("xor", seed=1, out=tmp_path / "run").folder, tmp_path / "brain.py"
    result = CliRunner().invoke(app, ["export", str(run), "--to", "python", "--out", str(out)])
    assert result.exit_code == 0
    activate = runpy.run_path(str(out))["activate"]
    assert [round(activate([a, b])[0]) for a in (0, 1) for b in (0, 1)] == [0, 1, 1, 0]
