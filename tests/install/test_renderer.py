"""The committed script of the live figures is what its source builds."""

import filecmp
import os
import shutil
import subprocess

import pytest

from islands_glm import paths

STATIC = "islands_glm/interactive/static"


@pytest.mark.exhaustive
def test_the_committed_renderer_matches_its_source(tmp_path):
    npm = shutil.which("npm")
    if npm is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Install Node, with npm.")
    source = tmp_path / "renderer"
    shutil.copytree(paths.BOOK / "renderer", source, ignore=shutil.ignore_patterns("node_modules"))
    for command in (["ci", "--no-audit", "--no-fund"], ["run", "build"]):
        subprocess.run([npm, *command], cwd=source, check=True)
    for name in ("renderer.js", "LICENSES.txt"):
        built, committed = tmp_path / STATIC / name, paths.BOOK / STATIC / name
        assert filecmp.cmp(built, committed, shallow=False), f"{name}: run `make renderer`."
