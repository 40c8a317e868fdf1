"""What a fit says about counts: their distribution, their probabilities, and simulated ones."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from .. import inputs
from ..families import Distribution
from ..messages import name_rows
from .target import Target, predictors_of, target

if TYPE_CHECKING:
    from .result import Fit

MOST_PROBABILITIES = 10**8


def distribution(fit: "Fit", target: Target) -> Distribution:
    """Return the distribution of each row's count."""
    return target.family.distribution(predictors_of(fit, target.rows))


def probabilities(fit: "Fit", target: Target, counts: Iterable[int] | None) -> pd.DataFrame:
    """Return the probability of each count in each row."""
    fit.objective.family.require_probabilities("counts to predict")
    counts = range(int(fit.sample.y.max()) + 1) if counts is None else counts
    if not isinstance(counts, range):
        counts = np.atleast_1d(counts if np.isscalar(counts) else list(counts)).tolist()
    if len(counts) * max(len(target.index), 10) > MOST_PROBABILITIES:
        raise ValueError(
            f"{len(counts):,} counts for {len(target.index):,} rows is too large a table. "
            "Choose the counts, as in counts=range(20), or use distribution().cdf."
        )
    chosen = inputs.counts(pd.Series(counts, name="counts", dtype=float))
    table = distribution(fit, target).pmf(chosen[:, None]).T
    return pd.DataFrame(table, target.index, chosen.astype(np.int64))


def simulate(
    fit: "Fit",
    new: pd.DataFrame | None,
    group: str | None,
    n: int,
    seed: int | np.random.Generator | None,
) -> np.ndarray:
    """Return `n` sets of counts for the rows."""
    fit.objective.family.require_probabilities("counts to simulate")
    if not isinstance(n, int | np.integer) or n < 1:
        raise ValueError(f"n is the number of data sets to simulate, 1 or more; got {n!r}.")
    new_groups = fit.group is not None and group in (None, "average")
    rows, index, family, _ = target(fit, new, "typical" if new_groups else group)
    if (gaps := np.isnan(rows.offsets["count"])).any():
        raise ValueError(
            f"The new data have missing values in {name_rows(index[gaps])}, so no count can be "
            "drawn there. Fill them in or leave those rows out."
        )
    rng, predictors = np.random.default_rng(seed), predictors_of(fit, rows)
    if new_groups:  # Rows that name the same group share their shift.
        table = fit.data if new is None else inputs.as_table(new, "new")
        codes = pd.factorize(table[fit.group])[0] if fit.group in table else np.full(len(index), -1)
        codes = np.where(codes < 0, codes.max() + np.cumsum(codes < 0), codes)
        shifts = fit.params["sigma"] * rng.standard_normal((n, codes.max() + 1))
        predictors["count"] = predictors["count"] + shifts[:, codes]
    return family.distribution(predictors).sample(rng, (n, len(index)))
