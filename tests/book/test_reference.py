"""The package reference lists everything public, and none of the machinery."""

import inspect
import re

import pytest
from bs4 import BeautifulSoup

import islands_glm as ig
from islands_glm.tools.report.api import Report


@pytest.fixture(scope="module")
def reference(site):
    return BeautifulSoup((site / "chapters/reference.html").read_text("utf-8"), "html.parser")


def entries_under(reference, prefix):
    names = (entry["id"].rpartition(".") for entry in reference.select("dl.py > dt[id]"))
    return {name for owner, _, name in names if owner.endswith(prefix)}


def test_every_public_function_and_constant_is_listed(reference):
    public = {name for name in ig.__all__ if not inspect.ismodule(getattr(ig, name))}
    functions = {name for name in public if callable(getattr(ig, name))}
    assert entries_under(reference, "islands_glm") == functions
    assert entries_under(reference, "islands_glm.plots") == set(ig.plots.__all__)
    assert all(f"ig.{name}" in reference.get_text() for name in public - functions)


def test_every_distribution_is_listed(reference):
    kinds = inspect.getmembers(ig.families, inspect.isclass)
    concrete = {n for n, kind in kinds if hasattr(kind, "pmf") and not n.endswith("Distribution")}
    assert entries_under(reference, "islands_glm.families") == concrete


@pytest.mark.parametrize("kind", [ig.Fit, Report])
def test_a_result_lists_its_documented_attributes_and_every_public_method(reference, kind):
    section = inspect.getdoc(kind).partition("Attributes\n----------\n")[2]
    attributes = set(", ".join(re.findall(r"(?m)^\w+(?:, \w+)*", section)).split(", "))
    members = {
        name
        for name, member in inspect.getmembers(kind)
        if not name.startswith("_") and ":meta private:" not in (member.__doc__ or "")
    }
    listed = entries_under(reference, f".{kind.__name__}")
    assert listed == attributes | members
    assert not listed & {"sample", "objective", "peak", "row_by_row"}
