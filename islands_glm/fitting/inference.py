"""Intervals for a fit's parameters, and the tables of ratios that are made from them."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from ..messages import listing, suggest
from .linear import constant_coefficients, indicators, spans
from .profile import Profile
from .reading import log_term

if TYPE_CHECKING:
    from .result import Fit


def intervals(fit: "Fit", chosen: np.ndarray, level: float, method: str) -> np.ndarray:
    """Return the limits of the chosen coefficients, on the scale that the fitter works on."""
    critical = fit.covariance.critical(level)
    if method == "wald":
        errors = np.linalg.norm(fit.coefficient_root[chosen], axis=1)
        return fit.peak.coefficients[chosen, None] + np.outer(errors, [-critical, critical])
    if method != "profile":
        raise ValueError(f"method is 'wald' or 'profile', not {method!r}.")
    if fit.robust:
        raise ValueError(
            "Profile intervals trust the likelihood, which robust and cluster-robust errors "
            "do not. Use method='wald', or refit without robust= and cluster=."
        )
    ends = [_profile_limits(fit, i, critical * np.sqrt(fit.scale)) for i in chosen]
    return np.reshape(ends, (-1, 2))


def profile_of(fit: "Fit", position: int) -> Profile:
    """Return the profile likelihood of one coefficient."""
    part = fit.parts[position]
    weights = np.eye(len(fit.parts))[position, fit.parts == part]
    return Profile(fit.objective, fit.peak, part, weights)


def _profile_limits(fit: "Fit", position: int, critical: float) -> list[float]:
    profile, limit = profile_of(fit, position), fit.limits[position]
    heading = (-1 if limit == 0 else np.sign(limit)) * fit.at_edge[position]
    return [side * np.inf if side == heading else profile.limit(side, critical) for side in (-1, 1)]


def ratios(
    fit: "Fit", part: str, heading: str, level: float, method: str, per: Mapping[str, float]
) -> pd.DataFrame:
    """Return exp(coefficient) for the terms of one part that compare, with limits and p-values."""
    # An intercept is a level and not a ratio, and so are the terms that stand in for a missing one.
    places = np.flatnonzero(fit.parts == part)
    is_level = constant_coefficients(fit.sample.rows.matrices[part]) != 0
    chosen = places[~is_level]
    if is_level.sum() > 1 and not chosen.size:
        raise ValueError(
            f"The model has no intercept, so {listing(fit.names[places], 3)} are each a group's "
            "own level, and not a ratio between groups. For ratios, take the 0 or -1 out of the "
            "formula. For each group's mean, use predict_mean."
        )
    steps = pd.Series(1.0, fit.names[chosen])
    for name, step in per.items():
        term = name if name in steps.index else fit.objective.family.zero_prefix + name
        if term not in steps.index:
            raise ValueError(f"per= names no term '{name}'. {suggest(name, steps.index)}")
        if not np.isfinite(step) or step == 0:
            raise ValueError(f"The step for '{name}' must be a number other than 0.")
        steps[term] = step
    ends = intervals(fit, chosen, level, method) * steps.to_numpy()[:, None]
    change = fit.limits[chosen] * steps.to_numpy()
    with np.errstate(over="ignore"):
        columns = {
            heading: np.exp(change),
            "lower": np.exp(ends.min(axis=1)),
            "upper": np.exp(ends.max(axis=1)),
            "percent_change": 100 * np.expm1(change),
            "p_value": fit.pvalues.to_numpy()[chosen],
        }
    return pd.DataFrame(columns, steps.index)


def exposure_caution(fit: "Fit") -> str:
    """Say so if a hurdle's zero part cannot, or does not, allow for unequal exposure."""
    name, rows = fit.exposure, fit.sample.rows
    log_exposure = rows.offsets["count"]
    if name is None or not fit.objective.family.zero_follows_exposure or not np.ptp(log_exposure):
        return ""
    if name in fit.sample.designs["zero"].variables:
        return ""
    if spans(indicators(rows.matrices["zero"]), log_exposure):
        return (
            f"'{name}' differs only between the groups of the zero part, so its odds ratios cannot "
            "tell a group's own effect from that of longer watching."
        )
    if spans(rows.matrices["zero"], log_exposure):
        return ""
    return (
        f"The zero part leaves out '{name}'. That assumes that a non-zero count is no likelier "
        f"with more of it. Otherwise, add {log_term(name)} to zero=."
    )
