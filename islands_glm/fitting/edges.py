"""Coefficients that have no best value, and the stand-ins that they are given.

A likelihood may keep rising as a coefficient runs to an edge, as the log mean of a group with only
zeros does. The rows concerned are then fitted perfectly, or "settled". The directions that only
they can detect are held where they are, and the walk goes on in the others.
"""

from typing import NamedTuple

import numpy as np

from ..families.family import ByPart
from .linear import constant_coefficients, directions, least_squares, movement, weighted_directions
from .objective import Objective

# A row whose log-probability responds less than this to a predictor says nothing about it.
SETTLED = 1e-7
# Beyond this, a parameter such as alpha has run to infinity.
LOG_HUGE = np.log(1e8)
# Beyond the first, log-odds have run off rather than merely ceased to matter. At the second, their
# chance cannot be told from 0 or 1.
FAR, CERTAIN = 12.0, 40.0


class Edges(NamedTuple):
    """For each part, the directions that the likelihood no longer detects, and the settled rows."""

    null_space: ByPart
    settled: ByPart

    def go_beyond(self, known: "Edges") -> bool:
        """Say whether more directions have run off than were known to."""
        return any(self.null_space[p].size > known.null_space[p].size for p in self.null_space)


def none(objective: Objective) -> Edges:
    """Return the edges of an ordinary fit."""
    matrices = objective.rows.matrices
    return Edges(
        {part: np.zeros((X.shape[1], 0)) for part, X in matrices.items()},
        {part: np.zeros(len(X), dtype=bool) for part, X in matrices.items()},
    )


def find(objective: Objective, coefficients: np.ndarray) -> tuple[ByPart, Edges]:
    """Return a scaling that moves only what the unsettled rows detect, and the edges."""
    scaling, null_space, settled = {}, {}, {}
    predictors = objective.rows.predictors(coefficients)
    with np.errstate(all="ignore"):
        sensitivities = objective.sensitivity(coefficients)
    for part, sensitivity in sensitivities.items():
        settled[part] = ~(sensitivity > SETTLED)
        if part in objective.family.extra:
            settled[part] |= predictors[part] > LOG_HUGE
        X, weights = objective.rows.matrices[part][~settled[part]], sensitivity[~settled[part]]
        free, null_space[part] = weighted_directions(X, weights)
        scaling[part] = free / abs(X @ free).max(axis=0, initial=0)
    return scaling, Edges(null_space, settled)


def with_stand_ins(objective: Objective, coefficients: np.ndarray, edges: Edges) -> np.ndarray:
    """Replace what the walk happened to leave in the directions that the data cannot see."""
    coefficients, rows = coefficients.copy(), objective.rows
    if edges.null_space["count"].size:
        _give_typical_rates(objective, coefficients[rows.where["count"]], edges)
    if "zero" in rows.where and edges.settled["zero"].all():
        _level_zero_part(rows.matrices["zero"], coefficients[rows.where["zero"]])
    return coefficients


def _give_typical_rates(objective: Objective, coefficients: np.ndarray, edges: Edges) -> None:
    """Give the median rate to rows that the count part never sees, such as a hurdle's zeros."""
    X, counted = objective.rows.matrices["count"], objective.y >= objective.family.lowest_counted
    if not counted.all() and (unknown := directions(X[counted]).null_space).size:
        log_rate, settled = X @ coefficients, edges.settled["count"]
        typical = 0 if settled.all() else np.median(log_rate[~settled])
        coefficients += unknown @ least_squares(movement(X, unknown), typical - log_rate)


def _level_zero_part(Z: np.ndarray, coefficients: np.ndarray) -> None:
    """If every row's log-odds ran off the same way, a slope would turn them back for new rows."""
    log_odds, level = Z @ coefficients, constant_coefficients(Z)
    if level.any() and (log_odds.max() < -FAR or log_odds.min() > FAR):
        coefficients[:] = np.sign(log_odds[0]) * CERTAIN * level
