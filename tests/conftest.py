"""Settings and fixtures for the whole suite."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from filelock import FileLock

# Tests run side by side, so each keeps to one core. This must come before numpy loads.
os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")


def pytest_configure():
    import matplotlib

    matplotlib.use("Agg")


def pytest_collection_modifyitems(items):
    """Have one worker build the book at once, while the others run what does not need it."""
    needs_site = {item.path for item in items if "site" in getattr(item, "fixturenames", ())}
    items.sort(key=lambda item: (item.path.name != "test_site.py", item.path in needs_site))


@pytest.fixture(scope="session")
def site(tmp_path_factory, worker_id):
    """The built book: built once a run, or the folder that ISLANDS_GLM_SITE names."""
    if built := os.environ.get("ISLANDS_GLM_SITE"):
        return Path(built).resolve()
    shared = tmp_path_factory.getbasetemp()
    out = (shared if worker_id == "master" else shared.parent) / "site"
    with FileLock(out.with_suffix(".lock")):
        if not out.exists():
            command = [sys.executable, "-m", "islands_glm", "build", "--out", out]
            build = subprocess.run(command, capture_output=True, encoding="utf-8")
            assert build.returncode == 0, build.stdout + build.stderr
    return out
