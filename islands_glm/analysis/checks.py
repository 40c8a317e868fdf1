"""Does the model account for the spread of the counts, and for their zeros?"""

from dataclasses import dataclass

import numpy as np

from ..families import Distribution
from ..fitting.result import Fit
from ..messages import Explained, format_p
from .conversion import Model, as_fit
from .groups import plausible_distributions
from .simulation import own_stream, simulated_p_value

SIGNIFICANCE = 0.05
YES_OR_NO = (
    "Every count is 0 or 1, so the mean settles both the spread and the number of zeros, and "
    "there is nothing to check. For rate or risk ratios, fit a Poisson model with robust=True."
)


@dataclass(frozen=True, repr=False)
class DispersionCheck(Explained):
    """The result of `check_dispersion`.

    Attributes
    ----------
    ratio : float
        `pearson_chi2` / `df_resid`: about 1 when the model's variance is right. Rows in a
        group with only zeros cannot vary, and do not count towards `df_resid`.
    p_value : float
        Two-sided.
    verdict : {"overdispersed", "underdispersed", "consistent", "not tested"}
        At the 5% level. An outcome of only 0 and 1 is not tested.
    """

    ratio: float
    pearson_chi2: float
    df_resid: int
    p_value: float
    verdict: str
    text: str

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True, repr=False)
class ZeroCheck(Explained):
    """The result of `check_zeros`.

    Attributes
    ----------
    observed, expected : int, float
        The number of zeros in the data, and under the model.
    p_value : float
        Two-sided; NaN for truncated and hurdle models, which leave nothing to test.
    verdict : {"too many", "too few", "consistent", "not tested"}
        Describes the data's zeros, at the 5% level.
    """

    observed: int
    expected: float
    p_value: float
    verdict: str
    text: str

    def __str__(self) -> str:
        return self.text


def check_dispersion(
    model: Model, *, seed: int | np.random.Generator | None = 0
) -> DispersionCheck:
    """Compare the spread of the counts around the fit with the spread that the model allows.

    The p-value comes from samples simulated from the fit and refitted, so it holds at small
    means, where chi-squared does not. A quasi-Poisson fit is checked as a Poisson one.

    Parameters
    ----------
    model : Fit or statsmodels result
    seed : int or numpy.random.Generator, optional

    Returns
    -------
    DispersionCheck
        Prints in words; holds ``ratio``, ``p_value`` and ``verdict``.
    """
    fit = as_fit(model)
    if fit.df_dispersion < 1:
        raise ValueError("The model has a parameter for every row, so no spread is left to check.")
    ratio = fit.dispersion
    if fit.sample.y.max() <= 1:
        return DispersionCheck(
            ratio, fit.pearson_chi2, fit.df_dispersion, np.nan, "not tested", YES_OR_NO
        )
    p_value, high, usual = simulated_p_value(fit, _pearson_chi2, own_stream(seed))
    # Each group's estimated shift absorbs some of the spread.
    usual_ratio = f"{usual / fit.df_dispersion:.2f}" if fit.group else "1"
    allowance = "a Poisson model" if fit.objective.family.quasi else "the model"
    text = f"Dispersion {ratio:,.2f}, where about {usual_ratio} is expected ({format_p(p_value)}). "
    if p_value >= SIGNIFICANCE:
        verdict = "consistent"
        text += f"The spread of the counts is consistent with {allowance}."
        if fit.objective.family.extra and fit.objective.family.count.extra:
            text += " As alpha was fitted to that spread, look at the rootogram too."
    else:
        verdict = "overdispersed" if high else "underdispersed"
        text += f"The counts vary {'more' if high else 'less'} than {allowance} allows"
        if fit.objective.family.quasi or fit.robust:
            text += ", but this fit's standard errors already allow for that."
        elif fit.family == "poisson" and not fit.group:
            text += (
                f", so its standard errors should be about {np.sqrt(ratio):,.2f} times as large."
            )
        else:
            text += "."
        if high:
            text += " A missing predictor, a bend, grouping or extra zeros can each cause this."
    text += _grouping_caution(fit)
    return DispersionCheck(ratio, fit.pearson_chi2, fit.df_dispersion, p_value, verdict, text)


def check_zeros(model: Model, *, seed: int | np.random.Generator | None = 0) -> ZeroCheck:
    """Compare the number of zeros with the number that the model expects.

    The p-value comes from samples simulated from the fit and refitted.

    Parameters
    ----------
    model : Fit or statsmodels result
    seed : int or numpy.random.Generator, optional

    Returns
    -------
    ZeroCheck
        Prints in words; holds ``observed``, ``expected``, ``p_value`` and ``verdict``.
    """
    fit = as_fit(model)
    family = fit.objective.family
    observed = int(np.sum(fit.sample.y == 0))
    if fit.sample.y.max() <= 1:
        return ZeroCheck(observed, float(fit.fitted.pmf(0).sum()), np.nan, "not tested", YES_OR_NO)
    family.require_probabilities("expected number of zeros")
    expected = float(sum(w * each.pmf(0).sum() for w, each in plausible_distributions(fit)))
    text = f"Zeros: {observed:,} observed, {expected:,.1f} expected"
    if family.lowest_counted:
        why = "allows no zeros" if family.lowest else "fits the zeros separately"
        text += f". A {family.zeros} model {why}, so there is nothing to test."
        return ZeroCheck(observed, expected, np.nan, "consistent", text)

    p_value, high, _ = simulated_p_value(fit, _surplus_zeros, own_stream(seed), grain=1)
    text += f" ({format_p(p_value)}). "
    if p_value >= SIGNIFICANCE:
        verdict = "consistent"
        text += "The number of zeros is consistent with the model."
    elif high:
        verdict = "too many"
        text += "There are more zeros than the model can explain."
        if not family.count.extra:
            text += " Overdispersion alone can cause this, so try a negative binomial first."
    else:
        verdict = "too few"
        text += "There are fewer zeros than the model expects."
        if observed == 0:
            text += " If a zero could not have been recorded, use a truncated model."
    return ZeroCheck(observed, expected, p_value, verdict, text + _grouping_caution(fit))


def _pearson_chi2(counts: Distribution, y: np.ndarray) -> np.ndarray:
    return np.sum(counts.pearson_residuals(y) ** 2, axis=-1)


def _surplus_zeros(counts: Distribution, y: np.ndarray) -> np.ndarray:
    return np.sum((y == 0) - counts.pmf(0), axis=-1)


def _grouping_caution(fit: Fit) -> str:
    if fit.covariance.kind != "clustered":
        return ""
    return " This p-value takes the rows as independent, so with grouped rows it is only a guide."
