"""The instructor's guide names real exercises, and its example works."""

import re

import pytest

from islands_glm.cli import main
from islands_glm.paths import CHAPTERS

GUIDE = (CHAPTERS / "instructors.md").read_text(encoding="utf-8")


@pytest.mark.exhaustive
def test_the_homework_can_be_assigned(tmp_path):
    ids = re.findall(r"`(\d+-[a-z-]+)`", GUIDE)
    main(["assign", "--exercises", ",".join(ids), "--out", str(tmp_path / "hw")])
    handout = (tmp_path / "hw/handouts/common.ipynb").read_text(encoding="utf-8")
    assert len(ids) > 20
    assert [name for name in ids if name not in handout] == []


def test_the_example_exercise_passes_its_check(tmp_path, capsys):
    example = tmp_path / "mine.md"
    example.write_text(re.search(r"````markdown\n(.*?)````", GUIDE, re.S)[1], encoding="utf-8")
    assert not main(["exercises", "--check", "--private", str(example)])
    assert "eggs-altitude" in capsys.readouterr().out
