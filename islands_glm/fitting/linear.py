"""Linear algebra on design matrices, done so that the units of the columns never matter."""

from typing import NamedTuple

import numpy as np
from scipy import linalg

# Columns are taken as dependent when a singular value is this small, relative to their lengths.
RANK_TOLERANCE = 1e-12
# A change this small, relative to the numbers that made it, is rounding error.
ROUNDING = 1e-9
# Rows are taken in blocks of this many, which fit the processor's cache.
BLOCK = 16_000


class Directions(NamedTuple):
    """Ways to change the coefficients, one a column.

    A step of 1 along any of `standardised` changes the linear predictor by about 1, and the
    changes are uncorrelated. This is chapter 3's scaling, done for every column at once. A step
    in the `null_space` changes nothing in these rows.
    """

    standardised: np.ndarray
    null_space: np.ndarray


def directions(matrix: np.ndarray, tolerance: float = RANK_TOLERANCE) -> Directions:
    """Return the directions for the rows of a design matrix."""
    rows, columns = matrix.shape
    if not rows or not columns:
        return Directions(np.zeros((columns, 0)), np.eye(columns))
    triangle = triangular_factor(matrix)
    lengths = np.hypot.reduce(triangle, axis=0, initial=0)
    lengths[lengths == 0] = 1
    _, singular_values, axes = np.linalg.svd(triangle / lengths)
    rank = np.count_nonzero(singular_values > tolerance)
    standardised = axes[:rank].T * (np.sqrt(rows) / singular_values[:rank])
    null_space = without_rounding(axes[rank:].T, size=1)
    return Directions(standardised / lengths[:, None], null_space / lengths[:, None])


def weighted_directions(matrix: np.ndarray, weights: np.ndarray) -> Directions:
    """Return directions that are uncorrelated under the weights, however unequal those are."""
    plain = directions(matrix)
    weighted = matrix @ plain.standardised * np.sqrt(weights)[:, None]
    return Directions(plain.standardised @ directions(weighted, 0).standardised, plain.null_space)


def triangular_factor(matrix: np.ndarray) -> np.ndarray:
    """Return the R of a QR decomposition: a small matrix with the same cross-products."""
    blocks = [np.linalg.qr(matrix[i : i + BLOCK], "r") for i in range(0, len(matrix), BLOCK)]
    return np.asarray(blocks[0] if len(blocks) == 1 else np.linalg.qr(np.vstack(blocks), "r"))


def stacked(blocks: dict[str, np.ndarray]) -> np.ndarray:
    """Return each part's directions as directions among all the coefficients."""
    return linalg.block_diag(*blocks.values()) if len(blocks) > 1 else blocks["count"]


def without_rounding(vectors: np.ndarray, size: np.ndarray | float) -> np.ndarray:
    """Set to 0 the rows that are no more than rounding error in numbers of this size."""
    return vectors * (np.linalg.norm(vectors, axis=1) > np.sqrt(RANK_TOLERANCE) * size)[:, None]


def movement(matrix: np.ndarray, vectors: np.ndarray) -> np.ndarray:
    """Return how each row's predictor changes along each vector, with rounding errors set to 0."""
    change = matrix @ vectors
    noise = ROUNDING * np.abs(matrix) @ np.linalg.norm(vectors, axis=1)
    return change * (np.linalg.norm(change, axis=1) > noise)[:, None]


def least_squares(matrix: np.ndarray, target: np.ndarray) -> np.ndarray:
    """Return the coefficients that bring the linear predictor closest to `target`."""
    standardised = directions(matrix).standardised
    return standardised @ ((matrix @ standardised).T @ target) / max(len(matrix), 1)


def spans(matrix: np.ndarray, columns: np.ndarray) -> bool:
    """Say whether each of the columns is a linear combination of the matrix's."""
    left_over = columns - matrix @ least_squares(matrix, columns)
    left_over -= matrix @ least_squares(matrix, left_over)  # removes the first pass's rounding
    # Judged against each column's spread, so that a distant origin (a date) hides nothing.
    allowed = 100 * ROUNDING * columns.std(axis=0) + RANK_TOLERANCE * np.abs(columns).max(axis=0)
    return bool(np.all(np.sqrt(np.mean(left_over**2, axis=0)) <= allowed))


def constant_coefficients(matrix: np.ndarray) -> np.ndarray:
    """Return the coefficients that add 1 to every row, as an intercept does; 0s if none can."""
    ones = np.ones(len(matrix))
    if not spans(matrix, ones):
        return np.zeros(matrix.shape[1])
    sizes = np.abs(matrix).max(axis=0)
    return without_rounding(least_squares(matrix, ones)[:, None], 1 / np.where(sizes, sizes, 1))[
        :, 0
    ]


def indicators(matrix: np.ndarray) -> np.ndarray:
    """Return the columns that only tell groups apart, since they take one or two values."""
    return matrix[:, ((matrix == matrix.min(axis=0)) | (matrix == matrix.max(axis=0))).all(axis=0)]
