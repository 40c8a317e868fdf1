"""Chapter 18's four tests of a step, for many monthly series at once.

The chapter runs them one series at a time, which is too slow for a figure of thousands. Arrays here
are indexed by series, then month, then coefficient.
"""

import numpy as np
import pandas as pd
from scipy import stats

from ..fitting.many import refit_many
from ..fitting.result import Fit

YEAR = 12


def step_tests(model: Fit, counts: np.ndarray, term: str) -> pd.DataFrame:
    """The p-value of `term` by each method, when `model` is fitted to each row of `counts`."""
    X, j = model.sample.rows.matrices["count"], list(model.params.index).index(term)
    b, poisson_errors = refit_many(model, counts)
    weighted, pearson = _standardised(X, b, counts)
    months, size = X.shape
    scale = (pearson**2).sum(axis=1) / (months - size)
    ar_b, ar_errors = _ar1(X, b, counts)
    z = {
        "Quasi-Poisson": b[:, j] / (poisson_errors[:, j] * np.sqrt(scale)),
        "HAC": b[:, j] / _hac_error(weighted, pearson, j),
        "AR(1)": ar_b[:, j] / ar_errors[:, j],
    }
    p = {method: 2 * stats.norm.sf(abs(value)) for method, value in z.items()}
    t = b[:, j] / _block_error(weighted, pearson, j)
    return pd.DataFrame({**p, "Yearly blocks": 2 * stats.t.sf(abs(t), months // YEAR - 1)})


def _standardised(X: np.ndarray, b: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The design matrix times the Poisson standard deviation, and the Pearson residuals."""
    sd = np.exp(b @ X.T / 2)
    return X * sd[..., None], y / sd - sd


def _hac_error(weighted: np.ndarray, pearson: np.ndarray, j: int) -> np.ndarray:
    """Newey and West's: products of months' pulls count less with distance, up to a year."""
    pull = pearson * (weighted @ np.linalg.inv(weighted.mT @ weighted))[..., j]
    time = np.arange(pull.shape[1])
    nearness = np.maximum(1 - abs(time - time[:, None]) / (YEAR + 1), 0)
    return np.sqrt((pull @ nearness * pull).sum(axis=1))


def _block_error(weighted: np.ndarray, pearson: np.ndarray, j: int) -> np.ndarray:
    """The jackknife, with one Newton step for each year that is left out."""
    years = weighted.reshape(len(weighted), -1, YEAR, weighted.shape[-1])
    information = years.mT @ years
    without = information.sum(axis=1, keepdims=True) - information
    scores = years.mT @ pearson.reshape(len(years), -1, YEAR, 1)
    moves = np.linalg.solve(without, scores)[..., j, 0]
    return np.sqrt((moves**2).sum(axis=1))


def _ar1(X: np.ndarray, b: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """GEE's coefficients and model-based errors, for one long cluster with AR(1) correlation."""
    for _ in range(5):
        weighted, pearson = _standardised(X, b, y)
        rho = (pearson[:, 1:] * pearson[:, :-1]).mean(axis=1) / (pearson**2).mean(axis=1)
        design, misses = _decorrelated(weighted, rho), _decorrelated(pearson[..., None], rho)
        covariance = np.linalg.inv(design.mT @ design)
        b = b + (covariance @ (design.mT @ misses))[..., 0]
    scale = (pearson**2).sum(axis=1, keepdims=True) / (len(X) - X.shape[1])
    return b, np.sqrt(scale * covariance.diagonal(0, 1, 2))


def _decorrelated(values: np.ndarray, rho: np.ndarray) -> np.ndarray:
    """Take from each month what it carries over from the last."""
    rho = rho[:, None, None]
    fresh = (values[:, 1:] - rho * values[:, :-1]) / np.sqrt(1 - rho**2)
    return np.concatenate([values[:, :1], fresh], axis=1)
