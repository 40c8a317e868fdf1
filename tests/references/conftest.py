"""How nbval compares outputs: as text only, since each rich output has a plain twin."""

import pytest
from references import sanitise

# tests/book/test_references.py compares the build's own run of every page, at no further cost.
ALWAYS_RERUN = "01-counts"


def pytest_itemcollected(item):
    item.parent.skip_compare += ("text/html", "text/latex", "text/markdown", "image/svg+xml")
    item.sanitize = sanitise  # nbval's own patterns can cut digits off, but cannot round them
    if item.path.stem != ALWAYS_RERUN:
        item.add_marker(pytest.mark.exhaustive)
