"""A test of each whole term: a factor with all its levels, a spline, or an interaction."""

from functools import cache

import numpy as np
import pandas as pd
from scipy import stats

from ..fitting.boundary import at_edge
from ..fitting.covariance import Covariance, robust_covariance
from ..fitting.formulas import as_typed
from ..fitting.linear import RANK_TOLERANCE, constant_coefficients, stacked
from ..fitting.objective import Objective
from ..fitting.peak import Peak, find_peak
from ..fitting.result import Fit
from .conversion import Model, as_fit


def term_tests(model: Model) -> pd.DataFrame:
    """Test each term of a model as a whole.

    A term is tested with all the others in the model, except the interactions that contain it
    (a "type II" test). In a two-part model it leaves both parts at once.

    Parameters
    ----------
    model : Fit or statsmodels result

    Returns
    -------
    pandas.DataFrame
        A row for each term, with ``df``, ``statistic``, ``p_value`` and ``test``. The test is
        "likelihood ratio"; "F" for quasi-Poisson; or "Wald" with robust or clustered errors, which
        is NaN for a term with a coefficient that has no standard error.
    """
    fit = as_fit(model, row_by_row=False)
    objective, change, terms = _with_intercepts(fit)

    @cache
    def without(*dropped: frozenset[str]) -> tuple[np.ndarray, Objective, Peak]:
        kept = np.ones(len(fit.names), dtype=bool)
        for term in dropped:
            kept &= ~terms[term]
        smaller = objective.keeping(kept)
        is_the_fit = kept.all() and np.array_equal(change, np.eye(len(kept)))
        return kept, smaller, fit.peak if is_the_fit else find_peak(smaller)

    rows: list[tuple[int, float, float, str]] = []
    for term, tested in terms.items():
        containing, df = [other for other in terms if term < other], int(tested.sum())
        if not fit.robust:
            statistic = 2 * max(without(*containing, term)[2].nll - without(*containing)[2].nll, 0)
            if fit.objective.family.quasi:
                statistic /= df * fit.scale
                rows.append((df, statistic, stats.f.sf(statistic, df, fit.df_dispersion), "F"))
            else:
                rows.append((df, statistic, stats.chi2.sf(statistic, df), "likelihood ratio"))
            continue
        if fit.specification.robust or fit.cluster:
            kept, smaller, peak = without(*containing)
            covariance = robust_covariance(smaller, peak, fit.sample.clusters, fit.jackknife)
            unusable = at_edge(smaller, peak) | covariance.unmeasured.any(axis=1)
            statistic = _wald(peak.coefficients, covariance.root, tested[kept], unusable)
        else:  # statsmodels' own errors cannot be had for a smaller model, so adjust the larger's.
            estimates, root = (
                np.linalg.solve(change, v) for v in (fit.peak.coefficients, fit.covariance.root)
            )
            above = ~without(*containing)[0]
            both, alone = (_wald(estimates, root, t, fit.at_edge) for t in (tested | above, above))
            statistic = both - alone
        rows.append((df, statistic, _wald_p_value(statistic, df, fit.covariance), "Wald"))
    names = {
        term: name
        for d in fit.sample.designs.values()
        for term, (name, _) in d.term_columns.items()
    }
    index = [as_typed(names[term], f"{fit.formula} + {fit.zero}") for term in terms]
    return pd.DataFrame(rows, pd.Index(index, name="term"), ["df", "statistic", "p_value", "test"])


def _with_intercepts(fit: Fit) -> tuple[Objective, np.ndarray, dict[frozenset[str], np.ndarray]]:
    """The same model with an intercept in each part that implies one, and each term's coefficients.

    Otherwise dropping g from y ~ 0 + g would test that every mean is 1, not that they are equal.
    """
    rows = fit.objective.rows
    terms: dict[frozenset[str], np.ndarray] = {}
    changes = {part: np.eye(X.shape[1]) for part, X in rows.matrices.items()}
    for part, design in fit.sample.designs.items():
        constant = constant_coefficients(design.matrix)
        intercept = np.flatnonzero(constant)[:1]
        if np.count_nonzero(constant) > 1:
            changes[part][:, intercept[0]] = constant
        for term, (_, columns) in design.term_columns.items():
            if places := [rows.where[part].start + i for i in columns if i not in intercept]:
                terms.setdefault(term, np.zeros(rows.size, dtype=bool))[places] = True
    return fit.objective.rescaled(np.zeros(rows.size), changes), stacked(changes), terms


def _wald(
    estimates: np.ndarray, root: np.ndarray, tested: np.ndarray, unusable: np.ndarray
) -> float:
    """The squared distance of some estimates from 0, in standard errors."""
    errors = np.linalg.norm(root[tested], axis=1)
    if unusable[tested].any() or not errors.all():
        return np.nan
    scaled = root[tested] / errors[:, None]
    distances, _, rank, _ = np.linalg.lstsq(scaled, estimates[tested] / errors, RANK_TOLERANCE**0.5)
    return float(distances @ distances) if rank == tested.sum() else np.nan


def _wald_p_value(statistic: float, df: int, covariance: Covariance) -> float:
    if covariance.df == np.inf:
        return stats.chi2.sf(statistic, df)
    # Hotelling's correction: several variances at once are estimated poorly from few groups.
    spare = covariance.df - df + 1
    return stats.f.sf(statistic * spare / (df * covariance.df), df, spare)
