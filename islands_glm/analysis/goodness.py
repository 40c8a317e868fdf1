"""Single numbers for how well a model describes or predicts."""

from dataclasses import replace

import numpy as np
import pandas as pd

from .. import inputs
from ..families import Distribution
from ..fitting.objective import Objective, Rows
from ..fitting.peak import find_peak
from ..fitting.result import Fit
from ..messages import name_rows
from .conversion import Model, as_fit


def pseudo_r2(model: Model) -> float:
    """Return the deviance pseudo-R²: the share of the null deviance that the predictors remove.

    The null model has no predictors but keeps the family, the exposure and alpha, so that
    neither effort nor extra spread is credited to the predictors. Do not use it to choose
    between families.

    Parameters
    ----------
    model : Fit or statsmodels result

    Returns
    -------
    float
        1 − deviance / null deviance; NaN if there is no variation to explain.
    """
    fit = as_fit(model)
    if fit.group:
        raise ValueError(
            "A mixed model's shifts absorb whatever differs between groups, so its deviance does "
            "not measure the predictors. Use ig.correlation, or compare models by AIC."
        )
    null_deviance = _null_model(fit).unit_deviance(fit.sample.y).sum()
    if null_deviance < 1e-8:
        return np.nan
    return float(1 - fit.deviance / null_deviance)


def _null_model(fit: Fit) -> Distribution:
    """The best distribution with no predictors, but the same family, exposure and alpha."""
    family, rows, designs = fit.objective.family, fit.sample.rows, fit.sample.designs
    held = family.held | {name: np.nan_to_num(fit.params[name]) for name in family.extra}
    matrices, log_exposure = dict.fromkeys(designs, np.ones((fit.nobs, 1))), rows.offsets["count"]
    if fit.exposure in getattr(designs.get("zero"), "variables", ()) and np.ptp(log_exposure):
        matrices["zero"] = np.column_stack([matrices["zero"], log_exposure])
    null = Objective(replace(family, held=held), fit.sample.y, Rows(matrices, rows.offsets))
    return null.family.distribution(null.rows.predictors(find_peak(null).coefficients))


def correlation(model: Model) -> float:
    """Return Pearson's correlation between the counts and their fitted means.

    Parameters
    ----------
    model : Fit or statsmodels result

    Returns
    -------
    float
        NaN if either is constant, as in a model with no predictors.
    """
    fit = as_fit(model)
    means = fit.fitted.mean()
    if np.ptp(fit.sample.y) == 0 or np.ptp(means) <= 1e-12 * means.max():
        return np.nan
    return float(np.corrcoef(fit.sample.y, means)[0, 1])


def log_score(model: Model, new: pd.DataFrame) -> float:
    """Score predictions of held-out counts by their mean log-probability. Higher is better.

    Parameters
    ----------
    model : Fit or statsmodels result
    new : pandas.DataFrame
        Rows that the fit has not seen, with the count, the predictors and any exposure. Missing
        values are refused, so that every model is scored on the same rows.

    Returns
    -------
    float
        At most 0; −inf if a count is impossible, such as a zero under a truncated model.
    """
    fit = as_fit(model, row_by_row=False)
    fit.objective.family.require_probabilities("log score")
    new = inputs.as_table(new, "new")
    if new.empty:
        raise ValueError("There are no held-out rows to score.")
    counted = fit.sample.worked_out.variables if fit.sample.worked_out else [fit.response]
    for name in [*counted, *fit.sample.predictors, *fit.sample.offset.columns]:
        if (missing := inputs.column(new, name).isna().to_numpy()).any():
            raise ValueError(
                f"'{name}' is missing in held-out {name_rows(new.index[missing])}. Drop "
                "incomplete rows before scoring any of the models."
            )
    copies = inputs.counts(inputs.column(new, fit.frequency)) if fit.frequency in new else None
    log_p = fit.distribution(new).logpmf(fit.sample.new_counts(new))
    return float(
        log_p.mean() if copies is None else log_p[copies > 0] @ copies[copies > 0] / copies.sum()
    )
