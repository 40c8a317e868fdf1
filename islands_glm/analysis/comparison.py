"""Compare fits to the same counts, with whichever test is valid for each pair."""

import textwrap
from dataclasses import dataclass
from functools import partial
from itertools import combinations

import numpy as np
import pandas as pd
from scipy import stats

from ..fitting.result import Fit
from ..messages import format_p, paragraph
from .conversion import Model, as_fit
from .nesting import Nesting, matching_rows, nesting

NO_TEST = "none"
TEST_COLUMNS = ["smaller", "larger", "nested", "test", "statistic", "df", "p_value", "reason"]


@dataclass(frozen=True, repr=False, eq=False)
class Comparison:
    """The result of `compare`.

    Attributes
    ----------
    table : pandas.DataFrame
        A row for each model: family, parameters, log_likelihood, aic, delta_aic, bic.
    tests : pandas.DataFrame
        A row for each pair: smaller, larger, nested, test ("likelihood ratio", "boundary", "F"
        or "none"), statistic, df, p_value and the reason in words.
    """

    table: pd.DataFrame
    tests: pd.DataFrame

    @property
    def best(self) -> str | None:
        """The name of the model with the lowest AIC, if any has one."""
        aic = self.table["aic"].dropna()
        return None if aic.empty else str(aic.idxmin())

    @property
    def notes(self) -> list[str]:
        """The tests in words: each single step of nesting, then the pairs without a test."""
        tested = self.tests[self.tests["test"] != NO_TEST]
        steps = set(zip(tested["smaller"], tested["larger"], strict=True))
        notes = []
        for row in tested.to_dict("records"):
            smaller, larger = row["smaller"], row["larger"]
            if not any({(smaller, m), (m, larger)} <= steps for m in self.table.index):
                name = "F" if row["test"] == "F" else "likelihood ratio"
                notes.append(
                    f"{smaller} against {larger}: {name} {row['statistic']:,.2f} on {row['df']} "
                    f"df, {format_p(row['p_value'])}. {row['reason']}"
                )
        for reason, pairs in self.tests[self.tests["test"] == NO_TEST].groupby("reason"):
            names = "; ".join(pairs["smaller"] + " against " + pairs["larger"])
            notes.append(f"{names}: no test. {reason}")
        return notes

    def __repr__(self) -> str:
        table = self.table.to_string(float_format="{:.1f}".format, na_rep="–")
        return "\n\n".join([table, *(textwrap.fill(note, 80) for note in self.notes)])

    def _repr_html_(self) -> str:
        table = self.table.to_html(float_format="{:.1f}".format, na_rep="–", border=0)
        return table + "".join(map(paragraph, self.notes))


def compare(*models: Model, **named: Model) -> Comparison:
    """Compare two or more fits to the same counts.

    Nesting is worked out from the design matrices, the exposure and the families, so the order
    of the models and the spelling of their formulas do not matter.

    Parameters
    ----------
    *models, **named : Fit or statsmodels result
        ``compare(a, b)`` names the models by family; ``compare(simple=a, full=b)`` as you say.

    Returns
    -------
    Comparison
        Prints as a table with the tests in words; holds ``table``, ``tests`` and ``best``.

    Raises
    ------
    ValueError
        If the fits used different rows or different counts.
    """
    # Fits to one frequency table can be compared without writing its rows out.
    frequencies = {getattr(model, "frequency", None) for model in [*models, *named.values()]}
    convert = partial(as_fit, row_by_row=len(frequencies) > 1)
    unnamed = [convert(model) for model in models]
    taken = [_kind(fit) for fit in unnamed] + list(named)
    fits = {
        _kind(fit) if taken.count(_kind(fit)) == 1 else f"{_kind(fit)} ({number})": fit
        for number, fit in enumerate(unnamed, start=1)
    } | {name: convert(model) for name, model in named.items()}
    if len(fits) < 2:
        raise ValueError("compare needs at least two models: compare(first, second).")

    table = pd.DataFrame(
        [(_kind(fit), len(fit.names), fit.llf, fit.aic, fit.bic) for fit in fits.values()],
        index=list(fits),
        columns=["family", "parameters", "log_likelihood", "aic", "bic"],
    )
    table.insert(4, "delta_aic", table["aic"] - table["aic"].min())

    tests = []
    for smaller, larger in combinations(sorted(fits, key=lambda name: len(fits[name].names)), 2):
        small, large = fits[smaller], fits[larger]
        rows = matching_rows(small, large)
        if rows is None:
            raise ValueError(
                f"{smaller} and {larger} were fitted to different rows or different counts "
                f"({small.nobs:,} rows of {small.response!r} and {large.nobs:,} of "
                f"{large.response!r}), so their scores cannot be compared. If a predictor has "
                "missing values, drop those rows first and fit every model to what remains."
            )
        how = nesting(small, large, rows)
        obstacle = _obstacle(small, large, how)
        result = (
            (NO_TEST, np.nan, pd.NA, np.nan, obstacle) if obstacle else _test(small, large, how)
        )
        tests.append((smaller, larger, how is not None, *result))
    return Comparison(table, pd.DataFrame(tests, columns=TEST_COLUMNS).astype({"df": "Int64"}))


def _kind(fit: Fit) -> str:
    return fit.family + " mixed" * bool(fit.group)


def _obstacle(small: Fit, large: Fit, how: Nesting | None) -> str | None:
    """Why no test is valid for this pair, if none is."""
    errors = {small.covariance.kind, large.covariance.kind}
    if small.objective.family.quasi != large.objective.family.quasi:
        return "Quasi-Poisson has no likelihood, so neither a likelihood ratio nor AIC applies."
    if "clustered" in errors:
        return (
            "The errors are clustered, but the likelihood takes the rows as independent, so a "
            "likelihood-ratio or F test would be overconfident and AIC and BIC are only a rough "
            "guide. Read the larger model's own intervals and p-values."
        )
    if how is None:
        cure = (
            "and quasi-Poisson has no AIC"
            if small.objective.family.quasi
            else "so go by AIC and BIC"
        )
        return f"Neither is a simpler special case of the other, {cure}."
    if "robust" in errors:
        return (
            "Robust errors allow that the model's variance is wrong, but a likelihood-ratio or F "
            "test relies on it. Read the larger model's own intervals and p-values."
        )
    if large.peak.nll > small.peak.nll + 0.01:
        return (
            "The first has a zero part shaped like a step, which the second passed over as chance, "
            "so their likelihoods are not like for like. Give both a simpler zero=."
        )
    if how == "irregular":
        return (
            "Going from the second to the first leaves several parameters on an edge or undefined, "
            "so the likelihood ratio has no standard distribution. Go by AIC and BIC."
        )
    return None


def _test(small: Fit, large: Fit, how: Nesting | None) -> tuple[str, float, int, float, str]:
    df = len(large.names) - len(small.names)
    gain = max(2 * (small.peak.nll - large.peak.nll), 0.0)
    if large.objective.family.quasi:
        statistic = gain / df / large.dispersion
        reason = (
            "Nested quasi-Poisson fits take an F test: the drop in deviance for each parameter, "
            f"over the larger model's scale, which has {large.df_dispersion:,} df."
        )
        return "F", statistic, df, stats.f.sf(statistic, df, large.df_dispersion), reason
    if how == "interior":
        reason = "The first is a special case of the second, so chi-squared applies."
        if not large.objective.family.extra and large.dispersion > 1.5:
            reason += (
                f" But the second's dispersion is {large.dispersion:,.1f}, which makes this "
                "p-value too small: allow for the extra spread first."
            )
        return "likelihood ratio", gain, df, stats.chi2.sf(gain, df), reason

    # Half the time the edge parameter's estimate stays on its edge and gains nothing.
    on_edge = stats.chi2.sf(gain, df - 1) if df > 1 else float(gain < 1e-6)
    p_value = (on_edge + stats.chi2.sf(gain, df)) / 2
    edge = "the chance of an always-zero" if how == "inflation" else how
    reference = f"a 50:50 mixture of chi-squared on {df - 1} and {df} df"
    reason = (
        f"The first is the second with {edge} at 0, the edge of its range, so this is a boundary "
        f"test: the p-value is {reference if df > 1 else 'half the usual one'}."
    )
    return "boundary", gain, df, p_value, reason
