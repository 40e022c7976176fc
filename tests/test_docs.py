import re
from pathlib import Path

import pytest

from neatarena import lab

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)


def test_the_library_page_runs(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    exec("\n".join(blocks(ROOT / "docs/library.md", "python")), {})
    assert capsys.readouterr().out.startswith("True")


def test_the_configs_in_the_docs_load(tmp_path):
    configs = [block for page in PAGES for block in blocks(page, "yaml") if block.startswith("preset:")]
    assert len(configs) >= 3
    for config in configs:
        (tmp_path / "config.yaml").write_text(config, encoding="utf-8")
        assert lab.load_config(tmp_path / "config.yaml").preset == config.split()[1]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        path = page.parent / target if target else page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]
