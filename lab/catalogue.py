"""What comes with the package. Listing it imports nothing heavy."""

from pathlib import Path

from ..agents.script_names import SCRIPT_SUMMARIES

_PACKAGE = Path(__file__).parent.parent


def presets() -> dict[str, Path]:
    return _by_name("lab/presets/*.yaml")


def classic_settings() -> dict[str, Path]:
    """What some presets add when they run with the classic algorithm, by the preset's name."""
    return _by_name("lab/presets/classic/*.yaml")


def arenas() -> dict[str, Path]:
    return _by_name("arenas/*.yaml")


def studies() -> dict[str, Path]:
    return _by_name("lab/studies/*.yaml")


def champions() -> dict[str, Path]:
    return _by_name("lab/champions/*.json")


def catalogue() -> dict[str, dict[str, str]]:
    """The names of each kind, with a line about each."""
    return {
        "presets": {name: _headline(path) for name, path in presets().items()},
        "arenas": {name: _headline(path) for name, path in arenas().items()},
        "studies": {name: _headline(path) for name, path in studies().items()},
        "drivers": dict(SCRIPT_SUMMARIES.items()),
        "champions": {name: f"Evolved with the preset {name}" for name in champions()},
    }


def _by_name(pattern: str) -> dict[str, Path]:
    return dict(sorted((path.stem, path) for path in _PACKAGE.glob(pattern)))


def _headline(path: Path) -> str:
    return path.read_text(encoding="utf-8").partition("\n")[0].removeprefix("# ")
