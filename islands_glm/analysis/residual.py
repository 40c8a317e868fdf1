"""Residuals for counts."""

from typing import Literal

import numpy as np
import pandas as pd
from scipy.special import ndtri, ndtri_exp

from ..families import Distribution
from .conversion import Model, as_fit
from .groups import with_drawn_shifts
from .simulation import own_stream

Kind = Literal["quantile", "pearson", "deviance", "response"]
UNDERFLOW = 1e-280


def residuals(
    model: Model, kind: Kind = "quantile", *, seed: int | np.random.Generator | None = 0
) -> pd.Series:
    """Measure how far each count lies from its prediction.

    Parameters
    ----------
    model : Fit or statsmodels result
    kind : {"quantile", "pearson", "deviance", "response"}
        Randomised quantile residuals are standard normal when the model is right, however small
        the counts. Pearson residuals are (count − mean) / standard deviation. Squared deviance
        residuals sum to the deviance. Response residuals are count − mean. As in R and
        statsmodels, a quasi-Poisson fit's residuals are not divided by its scale. In a mixed
        model, each count is measured against its own group's mean.
    seed : int or numpy.random.Generator, optional
        For the random part of quantile residuals.

    Returns
    -------
    pandas.Series
        One value for each row used in the fit.
    """
    fit = as_fit(model)
    y, counts = fit.sample.y, fit.fitted
    if kind == "quantile":
        fit.objective.family.require_probabilities("quantile residuals")
        share = np.maximum(own_stream(seed).random(len(y)), 1e-16)
        values = _quantile(with_drawn_shifts(fit, own_stream(seed).spawn(1)[0]), y, share)
    elif kind == "pearson":
        values = counts.pearson_residuals(y)
    elif kind == "deviance":
        values = np.copysign(np.sqrt(counts.unit_deviance(y)), y - counts.mean())
    elif kind == "response":
        values = y - counts.mean()
    else:
        raise ValueError(
            f"kind must be 'quantile', 'pearson', 'deviance' or 'response', not {kind!r}."
        )
    return pd.Series(values, index=fit.sample.index, name=f"{kind}_residual")


def _quantile(counts: Distribution, y: np.ndarray, share: np.ndarray) -> np.ndarray:
    """The normal score of a point `share` of the way through each count's own probability."""
    log_own = counts.logpmf(y)
    below = counts.cdf(y - 1) + share * np.exp(log_own)
    above = counts.sf(y) + (1 - share) * np.exp(log_own)
    # Work from the nearer tail: 1 - 1e-20 rounds to 1, but 1e-20 is exact.
    outwards, tail = np.where(below < above, -1, 1), np.minimum(below, above)
    score = ndtri(tail)
    if (far := tail < UNDERFLOW).any():
        # So far out, the probabilities fall geometrically, and their sum can be kept in logs.
        with np.errstate(all="ignore"):
            ratio = np.exp(counts.logpmf(y + outwards) - log_own)
            beyond = np.where(ratio < 1, ratio / (1 - ratio), 0)
            log_tail = log_own + np.log(np.where(outwards < 0, share, 1 - share) + beyond)
        score[far] = ndtri_exp(log_tail[far])
    return -outwards * score
