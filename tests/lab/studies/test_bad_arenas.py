"""An arena in which no bout can be laid out stops a study before any run is made."""

import pytest

from neatarena import lab

BOX = "walls: [[0.1, 0.1, 0.7, 0.1], [0.7, 0.1, 0.7, 0.7], [0.7, 0.7, 0.1, 0.7], [0.1, 0.7, 0.1, 0.1]]"
SHUT_IN = f"{{arena: {{{BOX}, starts: {{poses: [[0.4, 0.4, 0]]}}}}}}"
DIVIDED = "{arena: {walls: [[3.5, 0, 3.5, 7]], lights: {mirrored: true}}}"


@pytest.mark.parametrize(
    ("arm", "cause"),
    [
        (SHUT_IN, "shut the start in"),
        (DIVIDED, "mirror image"),
        (f"{{changes: [{{generation: 2, set: {DIVIDED}}}]}}", "mirror image"),
    ],
)
def test_the_error_names_the_cause_and_the_arm(arm, cause, tmp_path):
    path = tmp_path / "mine.yaml"
    path.write_text(f"task: light-seeking\nseeds: 1\nset: {{generations: 2}}\narms:\n  none:\n  walled: {arm}\n")
    with pytest.raises(lab.InputError, match=rf"no room.*{cause}.*\(in light-seeking, walled\)"):
        lab.study(path, out=tmp_path / "out", workers=1)
    assert not (tmp_path / "out").exists()
