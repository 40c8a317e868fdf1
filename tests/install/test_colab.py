"""A plain install among Colab's versions of Python and of the libraries."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import nbformat
import pandas as pd
import pytest

from islands_glm import paths
from islands_glm.exercises.catalogue import chapter_of
from islands_glm.tools.book.kernel import WIDGET_VIEW

pytestmark = pytest.mark.exhaustive
PYTHON = "3.13"  # uv finds it on PATH, or else downloads it
VERSIONS = Path(__file__).with_name("colab.txt")
RUN_TWICE = Path(__file__).with_name("run_twice.py")


@pytest.fixture(scope="module")
def colab(uv, tmp_path_factory):
    """The environment's Python, and its libraries before the package was installed."""
    folder = tmp_path_factory.mktemp("colab")
    uv("venv", "--python", PYTHON, folder)
    uv("pip", "install", "--python", folder, "--requirement", VERSIONS)
    before = uv("pip", "freeze", "--python", folder).splitlines()
    uv("pip", "install", "--python", folder, paths.BOOK)
    return shutil.which("python", path=folder / ("Scripts" if os.name == "nt" else "bin")), before


@pytest.fixture
def python(colab, tmp_path, monkeypatch):
    """That Python, in an empty folder, where only the installed copy can be imported."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("PYTHONPATH", raising=False)
    monkeypatch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)  # uv leaves compiling to Python
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    return colab[0]


def run(python, *arguments):
    result = subprocess.run([python, *arguments], capture_output=True, encoding="utf-8")
    assert result.returncode == 0, result.stdout + result.stderr


def test_installing_changes_no_library(uv, colab):
    python, before = colab
    assert "ipykernel==6.17.1" in before
    assert set(before) < set(uv("pip", "freeze", "--python", python).splitlines())
    uv("pip", "check", "--python", python)


def test_a_chapter_runs_with_live_figures_before_and_after_a_restart(python, site):
    shutil.copy(site / "notebooks" / "03-likelihood.ipynb", "chapter.ipynb")
    run(python, RUN_TWICE, "chapter.ipynb")
    cells = nbformat.read("chapter.ipynb", 4).cells
    shown = [output.get("data", {}) for cell in cells for output in cell.get("outputs", [])]
    live = [bundle for bundle in shown if "ig-live" in bundle.get("text/html", "")]
    widgets = [bundle for bundle in shown if WIDGET_VIEW in bundle]
    assert len(widgets) >= len(live) >= 4


@pytest.mark.parametrize("instructor_uses_colab", [True, False])
def test_a_handout_is_set_run_after_a_restart_and_graded(python, instructor_uses_colab):
    Path("roster.csv").write_text("id\ns1\n")
    command = (python if instructor_uses_colab else sys.executable, "-m", "islands_glm")
    run(
        *command,
        "assign",
        "--exercises",
        "3-write-nll,5-adjusting",
        "--roster",
        "roster.csv",
        "--out",
        "hw",
    )
    Path("inbox").mkdir()
    # The solutions are the handout with its answers filled in.
    for source, copy in [("handouts", "blank.ipynb"), ("solutions", "inbox/s1.ipynb")]:
        shutil.copy(f"hw/{source}/s1.ipynb", copy)
        run(python, RUN_TWICE, copy)
    run(*command, "grade", "hw", "inbox", "--out", "grades.csv")
    (grade,) = pd.read_csv("grades.csv").itertuples()
    assert 0 < grade.score == grade.max_score


def test_every_chapter_runs_without_error_or_warning(python):
    run(python, "-m", "islands_glm", "notebooks", "notebooks")
    chapters = {source.stem for source in paths.CHAPTERS.glob("*.md") if chapter_of(source)}
    assert chapters <= {file.stem for file in Path("notebooks").iterdir()}
