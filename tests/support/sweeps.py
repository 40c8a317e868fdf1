"""Split a sweep between `make test` and `make test-all`."""

import pytest


def sweep(cases, quick):
    """Parameters for every case, of which `make test` runs only those that `quick` accepts."""
    return [
        pytest.param(case, marks=[] if quick(case) else pytest.mark.exhaustive) for case in cases
    ]
