"""Imports point down the package's layers only, and importing the package is light."""

import ast
import subprocess
import sys
from importlib.util import resolve_name

import pytest

from islands_glm.paths import PACKAGE

# From the top down. Parts that share a line may not import each other, except on the last.
LAYERS = [
    {"__main__"},
    {"cli"},
    {"tools"},
    {"exercises"},
    {"figures"},
    {"plots", "interactive"},
    {"analysis"},
    {"fitting", "island"},
    {"families", "likelihoods", "precision", "datasets", "messages", "inputs", "palette", "paths"},
]
DEPTH = {part: depth for depth, layer in enumerate(LAYERS) for part in layer}
MODULES = sorted(set(PACKAGE.rglob("*.py")) - {PACKAGE / "__init__.py"})


def parts_imported_by(file):
    package = ".".join(file.relative_to(PACKAGE.parent).parts[:-1])
    for node in ast.walk(ast.parse(file.read_text("utf-8"))):
        names = []
        if isinstance(node, ast.Import):
            names = [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            names = [f"{module}.{alias.name}" for alias in node.names]
        yield from (name.split(".")[1] for name in names if name.startswith("islands_glm."))


def test_imports_point_down():
    upward = []
    for file in MODULES:
        part = file.relative_to(PACKAGE).parts[0].removesuffix(".py")
        assert part in DEPTH, f"Give {part} a place in LAYERS."
        highest_allowed = min(DEPTH[part] + 1, len(LAYERS) - 1)
        upward += [
            f"{file.relative_to(PACKAGE)} imports {other}"
            for other in parts_imported_by(file)
            if other != part and DEPTH.get(other, -1) < highest_allowed
        ]
    assert not upward


@pytest.mark.parametrize(
    ("code", "unwanted"),
    [
        ("import islands_glm", {"numpy", "pandas", "matplotlib"}),
        ("import islands_glm.cli", {"numpy", "pandas", "matplotlib"}),
        ("from islands_glm import fit, load, simulate_island", {"matplotlib"}),
    ],
)
def test_importing_loads_no_book_or_widget_machinery(code, unwanted):
    command = [sys.executable, "-c", f"{code}; import sys; print(*sys.modules)"]
    loaded = set(subprocess.check_output(command, text=True).split())
    assert "islands_glm" in loaded
    assert not loaded & {"sphinx", "nbclient", "nbformat", "anywidget", "ipywidgets", *unwanted}
