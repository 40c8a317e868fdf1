"""uv, which installs and resolves in seconds, and for other systems than this one."""

import os
import subprocess
import sys

import pytest


@pytest.fixture(scope="session")
def uv(tmp_path_factory):
    """Run uv and return what it prints. It runs where no pyproject.toml gives it settings."""
    folder = tmp_path_factory.mktemp("uv")

    def run(*arguments, **settings):
        result = subprocess.run(
            [sys.executable, "-m", "uv", *arguments],
            cwd=folder,
            env={"UV_SYSTEM_CERTS": "true", **os.environ, **settings},  # trust what pip trusts
            capture_output=True,
            encoding="utf-8",
        )
        assert result.returncode == 0, result.stderr
        return result.stdout

    return run
