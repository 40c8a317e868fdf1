"""Whether one simulated study detects an effect, by a test that works however large the effect is.

An estimate over its standard error fails for the largest effects, which leave a group with only
zeros and so with no standard error. The likelihood ratio does not.
"""

import numpy as np
from scipy import stats

from ..fitting.bands import gradient
from ..fitting.linear import stacked
from ..fitting.peak import find_peak, standard_scaling
from ..fitting.result import Fit
from ..messages import listing


def p_value(fit: Fit, term: str) -> float:
    """Return the two-sided p-value for one coefficient."""
    coefficients = fit.names[np.isin(fit.parts, list(fit.sample.designs))]
    if term not in coefficients:
        raise ValueError(f"{term!r} is not among the terms: {listing(coefficients, 20)}.")
    tested = fit.names == term
    if fit.robust:
        return _score_test(fit, tested) if term in fit.boundary else _wald_test(fit, term)

    family = fit.objective.family
    twin = fit.names == family.zero_prefix + term
    if fit.zero and twin.any() and not _is_determined(fit, tested):
        tested = tested | twin  # Either part could claim the effect, so it leaves both.
    statistic = 2 * max(find_peak(fit.objective.keeping(~tested)).nll - fit.peak.nll, 0)
    if family.quasi:
        return float(stats.f.sf(statistic / fit.scale, 1, fit.df_inference))
    if len(fit.sample.rows.where) > 1:
        # Fitting alpha or a zero part to few counts makes the ratio run high, as fitting sigma
        # does in a linear regression. The same correction for the parameters brings it back.
        counts = np.count_nonzero(fit.y) if fit.zero else fit.nobs
        statistic *= max(1 - len(fit.names) / counts, 0.5)
    return float(stats.chi2.sf(statistic, tested.sum()))


def _is_determined(fit: Fit, tested: np.ndarray) -> bool:
    """Whether the count part knows its own effect, to within a factor of e across the data."""
    column = fit.sample.rows.matrices["count"][:, tested[fit.parts == "count"]]
    return not fit.at_edge[tested].any() and bool(fit.bse[tested].iloc[0] * 2 * column.std() < 1)


def _wald_test(fit: Fit, term: str) -> float:
    if np.isnan(found := fit.pvalues[term]):
        raise ValueError(f"{term} rested on a single row or group, so it had no robust error.")
    return found


def _score_test(fit: Fit, tested: np.ndarray) -> float:
    """The robust score test, which needs only the fit without the coefficient."""
    objective, null = fit.objective, np.zeros(len(tested))
    null[~tested] = find_peak(objective.keeping(~tested)).coefficients
    slopes, _ = objective.family.distribution(objective.rows.predictors(null)).derivatives(
        objective.y
    )
    scaling = standard_scaling(objective)
    scaled = objective.rescaled(null, scaling)
    [hessian] = scaled.at(np.zeros((1, len(null))), np.arange(1)).hessian
    # How far each row, and then each group, pulls the coefficient away from 0.
    pulls = gradient(objective.rows, slopes) @ stacked(scaling) @ np.linalg.pinv(hessian)
    pulls = (pulls @ stacked(scaling).T)[:, tested.argmax()]
    if fit.sample.clusters is not None:
        pulls = np.bincount(fit.sample.clusters, pulls)
    return float(fit.covariance.p_value(pulls.sum() / np.linalg.norm(pulls)))
