"""How often each count occurs, and how often a model expects it."""

from numbers import Integral

import numpy as np
import pandas as pd

from ..families import CountDistribution, Distribution
from ..precision import TINY
from .conversion import Model, as_fit
from .groups import plausible_distributions

MOST_BARS = 60
BARS_WHEN_POOLED = 30
LONGEST_TABLE = 2000
ROWS_SUMMED_EXACTLY = 5000
# Beyond that, rows whose means differ by less than this many standard deviations are summed as one.
POOLING_WIDTH = 0.02


def count_frequencies(model: Model, *, max_count: int | None = None) -> pd.DataFrame:
    """Tabulate how many rows have each count, beside the number that the model expects.

    Parameters
    ----------
    model : Fit or statsmodels result
    max_count : int, optional
        Give each count below this a row of its own. By default the table stops near the largest
        count, and counts that span more than 60 values are pooled in bins of equal width.

    Returns
    -------
    pandas.DataFrame
        Indexed by ``count``, with ``up_to`` (the last count in the row), ``observed`` and
        ``expected``. The final row takes all larger counts, so both columns sum to n.
    """
    fit = as_fit(model)
    fit.objective.family.require_probabilities("expected frequencies")
    if max_count is None:
        ends = _default_ends(fit.sample.y)
    elif isinstance(max_count, Integral) and 1 <= max_count <= LONGEST_TABLE:
        ends = np.arange(max_count)
    else:
        raise ValueError(
            f"max_count must be an integer from 1 to {LONGEST_TABLE}, not {max_count!r}."
        )
    beyond = np.concatenate(
        [
            [len(fit.sample.y)],
            sum(w * _expected_above(each, ends) for w, each in plausible_distributions(fit)),
            [0],
        ]
    )
    table = {
        "up_to": np.append(ends, np.inf),
        "observed": np.bincount(np.searchsorted(ends, fit.sample.y), minlength=len(ends) + 1),
        "expected": np.maximum(beyond[:-1] - beyond[1:], 0),
    }
    return pd.DataFrame(table, index=pd.Index(np.append(0, ends + 1), name="count"))


def bin_width(span: float) -> int:
    """1 if that leaves few enough bars to read; otherwise a round width."""
    if span <= MOST_BARS:
        return 1
    rough = span / BARS_WHEN_POOLED
    widths = np.array([1, 2, 5, 10]) * 10 ** int(np.log10(rough))
    return int(widths[np.abs(np.log(widths / rough)).argmin()])


def _default_ends(y: np.ndarray) -> np.ndarray:
    """The last count of every bin but the final, open one."""
    low, high = np.quantile(y, [0.01, 0.99], method="nearest")
    if y.max() <= min(2 * high + 5, MOST_BARS):
        high = y.max()
    if high <= MOST_BARS or low < high / 3:
        low = 0
    width = bin_width(high - low)
    return np.arange(low // width * width, high + width, width).astype(np.int64)


def _expected_above(counts: Distribution, ends: np.ndarray) -> np.ndarray:
    # Above zero, every family is its base distribution times a weight for each row.
    base = counts if isinstance(counts, CountDistribution) else vars(counts)["base"]
    nonzero = counts.sf(0)
    if nonzero.size > ROWS_SUMMED_EXACTLY:
        order = np.argsort(base.mu)
        mu, nonzero = base.mu[order], nonzero[order]
        gaps = np.diff(mu, prepend=mu[0]) / np.minimum(np.sqrt(base.variance()[order]), 2 * mu)
        pool = pd.factorize(np.cumsum(gaps) // POOLING_WIDTH)[0]
        total = np.bincount(pool, nonzero)
        base, nonzero = base.with_mean(np.bincount(pool, nonzero * mu) / (total + TINY)), total
    weight = nonzero / (base.sf(0) + TINY)
    return np.array([weight @ base.sf(end) for end in ends])
