"""What the project asks for: no more than it uses, no more than Colab has, and all as wheels."""

import ast
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from islands_glm import paths

PROJECT = tomllib.loads((paths.BOOK / "pyproject.toml").read_text("utf-8"))["project"]
PLAIN = [*map(Requirement, PROJECT["dependencies"])]
EXTRAS = [
    Requirement(line) for group in PROJECT["optional-dependencies"].values() for line in group
]
PINNED = paths.BOOK / "requirements.txt"
PYTHON = (paths.BOOK / ".python-version").read_text("utf-8").strip()
SYSTEMS = [
    "x86_64-pc-windows-msvc",
    "aarch64-apple-darwin",
    "x86_64-apple-darwin",
    "x86_64-manylinux_2_28",
    "aarch64-manylinux_2_28",
]


def pins_in(file):
    return [Requirement(line) for line in file.read_text("utf-8").splitlines() if "==" in line]


def versions_of(wanted, pins):
    name = canonicalize_name(wanted.name)
    return [s.version for pin in pins if canonicalize_name(pin.name) == name for s in pin.specifier]


def imported_by(file):
    for node in ast.walk(ast.parse(file.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and not node.level:
            yield node.module.partition(".")[0]


def test_the_dependencies_are_what_the_package_imports():
    modules = {name for file in paths.PACKAGE.rglob("*.py") for name in imported_by(file)}
    modules -= {*sys.stdlib_module_names, "islands_glm"}
    modules -= {"jupyter_book", "docutils"}  # the [book] extra
    modules = {name for name in modules if not name.startswith("sphinx")}  # and its plug-ins
    modules |= {"ipykernel", "ipywidgets"}  # the chapters run in the one and import the other
    providers = packages_distributions()
    used = {canonicalize_name(providers[module][0]) for module in modules}
    assert {canonicalize_name(wanted.name) for wanted in PLAIN} == used


def test_colabs_versions_satisfy_every_dependency():
    colab = pins_in(Path(__file__).with_name("colab.txt"))
    assert not [
        f"{wanted}, where Colab has {version}"
        for wanted in PLAIN
        for version in versions_of(wanted, colab)
        if version not in wanted.specifier
    ]


def test_requirements_pin_all_that_the_project_asks_for():
    assert "://" not in PINNED.read_text("utf-8")
    pins = pins_in(PINNED)
    for wanted in PLAIN + EXTRAS:
        versions = versions_of(wanted, pins)
        fitting = [version in wanted.specifier for version in versions]
        assert fitting and all(fitting), f"{wanted}: run `make requirements`."


@pytest.mark.exhaustive
@pytest.mark.parametrize("system", SYSTEMS)
def test_the_pins_install_without_a_compiler(uv, tmp_path, system):
    pins = tmp_path / "pins.txt"
    pins.write_text("\n".join(map(str, pins_in(PINNED))))
    target = ["--python-version", PYTHON, "--python-platform", system, "--python", sys.executable]
    resolved = uv(
        "pip", "compile", pins, *target, "--only-binary=:all:", MACOSX_DEPLOYMENT_TARGET="14.0"
    )
    chosen = {line for line in resolved.splitlines() if "==" in line}
    assert chosen and chosen <= {f"{pin.name}{pin.specifier}" for pin in pins_in(PINNED)}
