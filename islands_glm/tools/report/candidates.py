"""Fit the models that are plausible for a study's counts."""

import numpy as np

from islands_glm.fitting.api import fit
from islands_glm.fitting.result import Fit
from islands_glm.messages import quote

from .spelling import as_term
from .study import Study

# Each treatment of zeros, in its Poisson and its negative binomial form.
PLAIN = ("poisson", "negbin")
TRUNCATED = ("truncated_poisson", "truncated_negbin")
INFLATED = ("zip", "zinb")
HURDLE = ("hurdle_poisson", "hurdle_negbin")

ROWS_A_PARAMETER = 4
FEWEST_ZEROS_TO_EXPLAIN = 5
ZEROS_A_COEFFICIENT = 10


def special_kinds(study: Study) -> list[tuple[str, str]]:
    """The special treatments of zeros that these counts allow."""
    return [TRUNCATED] if study.y.min() > 0 else [INFLATED, HURDLE]


def fit_candidates(study: Study) -> tuple[dict[str, Fit], dict[str, str]]:
    """The fits by family, with ordinary errors, and the reason for each that failed."""
    poisson = fit(study.formula, study.data, exposure=study.exposure)
    if poisson.df_resid < 2:
        raise ValueError(
            f"The model has {len(poisson.params)} coefficients for {poisson.nobs} rows, which "
            "leaves nothing to check it against. Use fewer terms or merge labels."
        )
    _check_groups(study, poisson)
    if study.zero:
        # A fault in the zero formula is the user's to mend, not a reason to pass those models by.
        poisson.refit(formula=as_term(study.response) + study.zero)
    fits, failures = {"poisson": poisson}, {}
    special = special_kinds(study)
    for family in ["quasipoisson", "negbin", *(name for pair in special for name in pair)]:
        try:
            fits[family] = _fit_candidate(study, poisson, family)
        except ValueError as error:
            failures[family] = str(error)
    return fits, failures


def _fit_candidate(study: Study, poisson: Fit, family: str) -> Fit:
    if family not in INFLATED + HURDLE:
        return poisson.refit(family=family)
    size = len(poisson.params)
    effort = None if study.exposure in study.predictors else study.exposure
    zeros: list[str | None] = [study.zero]
    if study.zero is None:
        rarer = min((study.y == 0).sum(), (study.y > 0).sum())
        scarce = rarer < ZEROS_A_COEFFICIENT * size
        if size > 1 and (
            rarer < FEWEST_ZEROS_TO_EXPLAIN or poisson.nobs < ROWS_A_PARAMETER * 2 * size
        ):
            zeros = []
        elif family in HURDLE and effort and study.data[effort].nunique() > 1:
            # An offset enters the count part only, but a longer watch also clears more hurdles.
            zeros = [f"~{study.formula.split('~')[1]} + log2({as_term(effort)})"]
        if (scarce or not zeros) and size > 1 and poisson.nobs >= ROWS_A_PARAMETER * (size + 1):
            zeros.append("~ 1")
    fits, failure = [], ValueError("There are too few rows for a model with two parts.")
    for zero in zeros:
        try:
            fits.append(poisson.refit(family=family, zero=zero))
        except ValueError as error:
            failure = error
    if not fits:
        raise failure
    return min(fits, key=lambda model: model.aic)


def _check_groups(study: Study, poisson: Fit) -> None:
    if study.group is None:
        return
    groups = poisson.design_matrices()[0].groupby(study.data[study.group].to_numpy())
    between = int(np.sum((groups.max() == groups.min()).all()))
    if groups.ngroups <= between:
        raise ValueError(
            f"{quote(study.group)} has {groups.ngroups} group{'s' * (groups.ngroups > 1)}, and "
            "the formula gives each a mean of its own. The predictors' effects cannot be told "
            "from chance differences between groups: that takes several groups of each kind."
        )
