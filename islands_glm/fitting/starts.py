"""Where to start the walk. A good guess only saves steps."""

from contextlib import suppress

import numpy as np

from ..families.family import ByPart
from .linear import stacked
from .objective import Objective
from .rivals import LOOSE, WORTHWHILE
from .walk import descend

# A table with this many rows starts from the fit to one row in so many.
MANY_ROWS, ONE_IN = 12_000, 8


def first_guess(objective: Objective, scaling: ByPart) -> np.ndarray:
    """Return coefficients that should be near the peak."""
    near = _from_some_rows(objective, scaling)
    return _from_least_squares(objective, scaling) if near is None else near


def _from_least_squares(objective: Objective, scaling: ByPart) -> np.ndarray:
    """Return coefficients from least squares on the logs of the counts, and the family's own."""
    family, y, rows = objective.family, objective.y, objective.rows
    # A line through the logs is chapter 2's flawed shortcut, but it will do for a start.
    # Truncation raises the smallest counts most, so a truncated count part aims lower.
    aim = np.maximum(y - family.lowest_counted / 2, 0) + 0.1
    weights = np.minimum(aim, 3) if family.count.extra else aim
    basis = scaling["count"].T @ rows.matrices["count"].T
    weighted = basis * weights
    position = np.linalg.solve(weighted @ basis.T, weighted @ (np.log(aim) - rows.offsets["count"]))
    guess = {"count": scaling["count"] @ position}
    if len(scaling) > 1:
        mu = np.exp(np.clip(position @ basis + rows.offsets["count"], -50, 50))
        for part, level in family.start(y, mu).items():
            if part in scaling:
                guess[part] = level * rise(rows.matrices[part], scaling[part])
    return np.concatenate([guess[part] for part in scaling])


def rise(X: np.ndarray, scaling: np.ndarray) -> np.ndarray:
    """Return the coefficients that come closest to adding 1 to every row's predictor."""
    return scaling @ (X.mean(axis=0) @ scaling)


def _from_some_rows(objective: Objective, scaling: ByPart) -> np.ndarray | None:
    """Return the fit to a sample of a large table's rows, which saves steps on all of them."""
    n = len(objective.y)
    if n < MANY_ROWS or type(objective) is not Objective or objective.frequency is not None:
        return None
    sample = objective.take(np.random.default_rng(0).integers(n, size=n // ONE_IN))
    with suppress(np.linalg.LinAlgError):  # a rare group may be missing from the sample
        first = first_guess(sample, scaling)
        end = descend(sample, first, scaling, WORTHWHILE)
        if np.linalg.eigvalsh(end.hessian).min() > 1 / LOOSE**2:
            return first + stacked(scaling) @ end.position
    return None
