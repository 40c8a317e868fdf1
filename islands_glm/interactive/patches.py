"""Methods of scipy.stats and pandas that take a slider's value while a function is traced."""

import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial, wraps
from typing import Any

import pandas as pd

from .distributions import DENSITIES, traced_density
from .tracer import holds_traced, matrix_product

# These are patched only to be refused by name.
OTHER_METHODS = ("cdf", "logcdf", "sf", "logsf", "ppf", "isf", "rvs", "mean", "var", "std")
_one_at_a_time = threading.RLock()


@contextmanager
def patched_libraries() -> Iterator[None]:
    """Within the block, calls that hold a traced value are diverted. Others run as ever."""
    diversions: list[tuple[type, str, Callable[..., Any]]] = [
        (table, "dot", matrix_product) for table in (pd.DataFrame, pd.Series)
    ]
    if stats := sys.modules.get("scipy.stats"):  # slow to import, and unused unless it is loaded
        diversions += [
            (kind, method, partial(traced_density, method))
            for kind in (stats.rv_discrete, stats.rv_continuous)
            for method in (*DENSITIES, *OTHER_METHODS)
            if hasattr(kind, method)
        ]
    with _one_at_a_time, ExitStack() as undo:
        for kind, method, traced in diversions:
            original = getattr(kind, method)
            if method in vars(kind):
                undo.callback(setattr, kind, method, original)
            else:
                undo.callback(delattr, kind, method)
            setattr(kind, method, _diverted(original, traced))
        yield


def _diverted(original: Callable[..., Any], traced: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(original)
    def method(*args: Any, **kwargs: Any) -> Any:
        return (traced if holds_traced([*args, *kwargs.values()]) else original)(*args, **kwargs)

    return method
