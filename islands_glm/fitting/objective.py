"""The negative log-likelihood (NLL) of some coefficients, with its slopes and curvatures.

A model has a linear predictor, X @ coefficients + offset, for each of its parts. A Poisson model
has one part, "count", whose predictor is log(mu) = b0 + b1 x. Others add "zero" or "alpha". The
offset is an amount that is fixed for each row, and is 0 in a plain model.
A "slope" here is the tilt of the NLL's ground, and not a regression's slope.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import ClassVar, Self

import numpy as np

from ..families.distribution import Derivatives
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

    def predictors(self, coefficients: np.ndarray) -> ByPart:
        """Return each part's linear predictor."""
        return {  # X @ coefficients + offset, written so that it takes many sets at once
            part: np.dot(coefficients[..., self.where[part]], X.T) + self.offsets[part]
            for part, X in self.matrices.items()
        }

    def take(self, some: np.ndarray | slice) -> "Rows":
        """Return some of the rows."""
        return Rows(
            {part: X[some] for part, X in self.matrices.items()},
            {part: offset[some] for part, offset in self.offsets.items()},
        )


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

    def at(self, coefficients: np.ndarray, samples: np.ndarray) -> Point:
        """Score each row of `coefficients`, on its own one of the `samples` if there are many."""
        if self.y.shape[-1] > BLOCK:  # A large table is quicker in blocks, whose scores add up.
            _, *scores = zip(*(b.at(coefficients, samples) for b in self._blocks), strict=True)
            return Point(coefficients, *(np.sum(score, axis=0) for score in scores))
        y = self.y if self.y.ndim == 1 else self.y[samples]

        predictors = self.rows.predictors(coefficients)  # log(mu), for each row
        distribution = self.family.distribution(predictors)  # such as Poisson(mu)
        log_p = distribution.log_probability(y)  # the formula in likelihoods.py
        nll = -self.total(log_p)

        gradient, hessian = self._tilt_and_curvature(distribution.derivatives(y))
        return Point(coefficients, nll, gradient, hessian)

    def total(self, values: np.ndarray) -> np.ndarray:
        """Add up a value for each row."""
        return values @ self.copies

    @cached_property
    def copies(self) -> np.ndarray:
        """How many rows each row stands for: 1, except in a frequency table."""
        return np.ones(self.y.shape[-1]) if self.frequency is None else self.frequency

    def _tilt_and_curvature(self, derivatives: Derivatives) -> tuple[np.ndarray, np.ndarray]:
        """Return the NLL's slope for each coefficient (the gradient), and its Hessian.

        Chapter 3 measures these by trying small steps. Here the distribution says how each row's
        log_p responds to its own log(mu). Raising b1 raises that by x times as much, so b1's slope
        adds up x times each row's slope, and its curvature x times x times each row's curvature.
        """
        slopes, curvatures = derivatives
        X, where = self.rows.matrices, self.rows.where
        WX = X if self.frequency is None else {p: X[p] * self.copies[:, None] for p in X}
        gradient = -np.concatenate([slopes[part] @ WX[part] for part in X], axis=1)
        hessian = np.zeros((*gradient.shape, gradient.shape[1]))
        for (a, b), curvature in curvatures.items():  # for a Poisson, only ("count", "count")
            if a in X and b in X:
                block = -((WX[a].T * curvature[:, None, :]) @ X[b])
                hessian[:, where[a], where[b]], hessian[:, where[b], where[a]] = block, block.mT
        return gradient, hessian

    @cached_property
    def _blocks(self) -> list[Self]:
        return [self.take(slice(i, i + BLOCK)) for i in range(0, self.y.shape[-1], BLOCK)]

    def rescaled(self, origin: np.ndarray, scaling: ByPart) -> Self:
        """Return the objective with X @ scaling in place of X, and `origin` as its zero."""
        matrices = {part: np.dot(scaling[part].T, X.T).T for part, X in self.rows.matrices.items()}
        # The predictors at `origin` become the offsets, so coefficients of 0 now mean `origin`.
        return replace(self, rows=Rows(matrices, self.rows.predictors(origin)))

    def take(self, some: np.ndarray | slice) -> Self:
        """Return the objective of some of the rows."""
        frequency = None if self.frequency is None else self.frequency[some]
        return replace(self, y=self.y[..., some], rows=self.rows.take(some), frequency=frequency)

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
