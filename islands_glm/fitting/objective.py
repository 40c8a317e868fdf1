"""The negative log-likelihood (NLL) of some coefficients, with its slopes and curvatures.

A model has a linear predictor, X @ coefficients + offset, for each of its parts. A Poisson model
has one part, "count", whose predictor is log(mu). Others add "zero" or "alpha". A "slope" here is
the tilt of the NLL's ground, and not a regression's slope.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import ClassVar, Self

import numpy as np

from ..families.family import ByPart, Family
from .linear import BLOCK
from .optimise import Point


@dataclass(frozen=True)
class Rows:
    """The design matrix and the offset of each part, for some rows of data."""

    matrices: ByPart
    offsets: ByPart

    @cached_property
    def where(self) -> dict[str, slice]:
        """Each part's place among the coefficients."""
        ends = np.cumsum([0, *(matrix.shape[1] for matrix in self.matrices.values())]).tolist()
        return {part: slice(*ends[i : i + 2]) for i, part in enumerate(self.matrices)}

    @property
    def size(self) -> int:
        """The number of coefficients."""
        return sum(matrix.shape[1] for matrix in self.matrices.values())

    def predictors(self, coefficients: np.ndarray, rows: slice = slice(None)) -> ByPart:
        """Return each part's linear predictor."""
        return {  # X @ coefficients + offset, written so that it takes many sets at once
            part: np.dot(coefficients[..., self.where[part]], X[rows].T) + self.offsets[part][rows]
            for part, X in self.matrices.items()
        }


@dataclass(frozen=True)
class Objective:
    """What the optimiser minimises: the NLL of the counts `y`.

    To fit many samples at once, `y` may have a row of counts for each. In a frequency table, each
    row stands for `frequency` rows like it.
    """

    family: Family
    y: np.ndarray
    rows: Rows
    frequency: np.ndarray | None = None
    # A score is a long sum, and may be out by this share of itself.
    accuracy: ClassVar[float] = 1e-11

    @cached_property
    def copies(self) -> np.ndarray:
        """How many rows each row stands for."""
        return np.ones(self.y.shape[-1]) if self.frequency is None else self.frequency

    def at(self, coefficients: np.ndarray, samples: np.ndarray) -> Point:
        """Score each row of `coefficients`, on its own one of the `samples` if there are many."""
        tries, size = coefficients.shape
        nll, gradient, hessian = (
            np.zeros(tries),
            np.zeros((tries, size)),
            np.zeros((tries, size, size)),
        )
        counts, where = self.y if self.y.ndim == 1 else self.y[samples], self.rows.where
        for first in range(0, counts.shape[-1], BLOCK):
            block = slice(first, first + BLOCK)
            y, X = counts[..., block], {part: M[block] for part, M in self.rows.matrices.items()}

            # For a Poisson model this is Poisson(mu), in families/poisson.py.
            distribution = self.family.distribution(self.rows.predictors(coefficients, block))
            nll -= distribution.log_probability(y) @ self.copies[block]

            # Each row's slopes concern its own predictors. X passes them on to the coefficients.
            slopes, curvatures = distribution.derivatives(y)
            WX = X if self.frequency is None else {p: X[p] * self.copies[block, None] for p in X}
            for part in X:
                gradient[:, where[part]] -= slopes[part] @ WX[part]
            for a, b in (pair for pair in curvatures if X.keys() >= set(pair)):
                hessian[:, where[a], where[b]] -= (WX[a].T * curvatures[a, b][:, None, :]) @ X[b]
                hessian[:, where[b], where[a]] = hessian[:, where[a], where[b]].mT
        return Point(coefficients, nll, gradient, hessian)

    def rescaled(self, origin: np.ndarray, steps: ByPart) -> Self:
        """Return the same objective, with coefficients that count `steps` from `origin`."""
        matrices = {part: np.dot(steps[part].T, X.T).T for part, X in self.rows.matrices.items()}
        return replace(self, rows=Rows(matrices, self.rows.predictors(origin)))

    def keeping(self, kept: np.ndarray) -> Self:
        """Return the objective with only the flagged coefficients; the others are held at 0."""
        matrices = {
            part: X[:, kept[self.rows.where[part]]] for part, X in self.rows.matrices.items()
        }
        return replace(self, rows=Rows(matrices, self.rows.offsets))

    def predictors(self, coefficients: np.ndarray) -> ByPart:
        """Return the fitted rows' linear predictors."""
        return self.rows.predictors(coefficients)

    def sensitivity(self, coefficients: np.ndarray) -> ByPart:
        """Return how much each row's log-probability responds to each of its predictors."""
        distribution = self.family.distribution(self.rows.predictors(coefficients))
        slopes, curvatures = distribution.derivatives(self.y)
        return {
            part: self.copies * (abs(slopes[part]) + abs(curvatures[part, part]))
            for part in self.rows.where
        }
