"""Is the mean right? Look for a missing bend or interaction, and for a few wild rows."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import combinations, islice, permutations
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import linalg, stats

from islands_glm.analysis.checks import SIGNIFICANCE
from islands_glm.analysis.residual import residuals
from islands_glm.fitting.reading import log_term
from islands_glm.fitting.result import Fit
from islands_glm.messages import quote

from .spelling import as_term
from .study import Study, columns_in
from .verdicts import strays

ROWS_SEARCHED = 20_000
MOST_TRIED, MOST_ADDED, MOST_WILD = 40, 3, 3
MOST_NEW_COEFFICIENTS = 30
VALUES_FOR_A_SPLINE = 10


class Addition(NamedTuple):
    """A term that a formula may lack."""

    about: str
    change: str  # what to write after the formula
    p_value: float = np.nan  # allowing for the number of terms that were tried


def missing_terms(study: Study, formula: str) -> list[Addition]:
    """The additions that pass a quasi-Poisson F test at 5% overall, the strongest first."""
    rows = _some_rows(study.rows)
    try:
        base = study.fit(formula, data=rows, frequency=None)
    except ValueError:  # a rare level may be lost from a sample of the rows
        return []
    tried = []
    for addition in islice(_additions(study, base), MOST_TRIED):
        with suppress(ValueError):  # an empty cell, or too few rows
            fuller = base.refit(formula=formula + addition.change)
            df, spare = base.df_resid - fuller.df_resid, fuller.df_dispersion
            if df > 0 and spare >= 2 and set(fuller.boundary) <= set(base.boundary):
                ratio = (base.deviance - fuller.deviance) / df / max(fuller.dispersion, 1e-9)
                tried.append((stats.f.logsf(ratio, df, spare), addition))
    adjusted = [a._replace(p_value=np.exp(log_p) * len(tried)) for log_p, a in sorted(tried)]
    return [addition for addition in adjusted if addition.p_value < SIGNIFICANCE]


def terms_behind_spread(study: Study, found: list[Addition]) -> list[Addition]:
    """A few additions with which a Poisson model is no longer overdispersed, if there are such."""
    formula, rows = study.formula, _some_rows(study.rows)
    added: list[Addition] = []
    while found and len(added) < MOST_ADDED:
        # A square leaves the user's own term in place, so it is tried before a spline.
        for addition in sorted(found[:2], key=lambda each: each.change.startswith(" -")):
            if strays(study.fit(formula + addition.change, data=rows, frequency=None)) <= 0:
                return [*added, addition]
        formula, added = formula + found[0].change, [*added, found[0]]
        found = missing_terms(study, formula)
    return []


def still_missing(study: Study, model: Fit, found: list[Addition]) -> list[Addition]:
    """The additions that the chosen model also needs, with its own spread, zeros and groups."""
    kept: dict[str, Addition] = {}
    same = {"zero": model.zero, "data": _some_rows(model.data), "frequency": None}
    for addition in found[: 2 * MOST_ADDED]:
        with suppress(ValueError):
            if addition.about not in kept:
                fuller = model.refit(formula=model.formula + addition.change, **same)
                if _p_beyond(model.refit(**same), fuller) < SIGNIFICANCE:
                    kept[addition.about] = addition
    return list(kept.values())[:MOST_ADDED]


def exposure_power(study: Study, model: Fit) -> float | None:
    """The power of the exposure that the counts follow, if it is clearly not the offset's 1."""
    # For a 0/1 outcome the event itself may end the exposure, which would fail any such test.
    if study.exposure and not study.is_binary:
        with suppress(ValueError):  # the formula may already account for the exposure
            formula = f"{model.formula} + {log_term(study.exposure)}"
            rows = _some_rows(model.data)
            freed = model.refit(formula=formula, zero=model.zero, data=rows, frequency=None)
            (name,) = freed.names.difference(model.names)
            if freed.pvalues[name] < 0.01 and abs(freed.params[name]) > 0.1:
                return 1 + freed.params[name]
    return None


def _p_beyond(model: Fit, fuller: Fit) -> float:
    """Wald's test that the fuller count part adds nothing, by the fuller model's own errors."""
    small, large = (fit.sample.designs["count"].matrix for fit in (model, fuller))
    added = linalg.null_space(np.linalg.lstsq(large, small)[0].T)
    estimate = added.T @ fuller.peak.coefficients[: len(added)]
    root = added.T @ fuller.covariance.root[: len(added)]
    statistic = estimate @ np.linalg.solve(root @ root.T, estimate)
    return stats.f.sf(statistic / len(estimate), len(estimate), min(fuller.df_inference, 1e9))


def wild_rows(study: Study, poisson: Fit) -> list[int]:
    """The places of a few far-out rows without which the counts are not overdispersed."""
    if study.frequency or poisson.nobs > ROWS_SEARCHED:
        return []
    rest, places = poisson, np.arange(poisson.nobs)
    wild: list[int] = []
    with suppress(ValueError):
        while len(wild) < min(MOST_WILD, poisson.df_resid // 8):
            worst = int(residuals(rest, "deviance").abs().argmax())
            wild, places = [*wild, int(places[worst])], np.delete(places, worst)
            rest = poisson.refit(data=study.data.iloc[places])
            if strays(rest) <= 0:
                y, expected = study.y.to_numpy()[wild], rest.distribution(study.data.iloc[wild])
                distance = expected.unit_deviance(y).min() / max(rest.dispersion, 1)
                return sorted(wild) if stats.chi2.sf(distance, 1) * poisson.nobs < 1e-4 else []
    return []


def _some_rows(rows: pd.DataFrame) -> pd.DataFrame:
    return rows.sample(ROWS_SEARCHED, random_state=0) if len(rows) > ROWS_SEARCHED else rows


def _additions(study: Study, model: Fit) -> Iterator[Addition]:
    """Bends in the straight lines, then interactions, beginning with the predictors of interest."""
    design = model.sample.designs["count"]
    factors = {f.expr: f for term in design.terms.formula for f in term.factors}
    columns = {code: set(columns_in(f)) & set(design.variables) for code, f in factors.items()}
    joined = [set().union(*map(columns.__getitem__, term)) for term in design.term_columns]
    alone = {
        next(iter(columns[code])): (as_term(code) if code in study.data else code, len(places))
        for (code, *others), (_, places) in reversed(design.term_columns.items())
        if not others and len(columns[code]) == 1
    }
    names = [name for name in dict.fromkeys([*study.interest, *design.variables]) if name in alone]
    sizes = {name: model.data[name].nunique() for name in names}

    for name in names:
        x, about = as_term(name), f"a bend in {quote(name)}"
        if name not in (*study.levels, *design.terms.inner) and sizes[name] > 2:
            yield Addition(about, f" + I(center({x})**2)")
            if sizes[name] >= VALUES_FOR_A_SPLINE and sum(name in term for term in joined) == 1:
                yield Addition(about, f" - {x} + ns({x}, 3)")
    for pair in combinations(names, 2):
        if any(set(pair) <= term for term in joined):
            continue
        about = f"an interaction of {quote(pair[0])} with {quote(pair[1])}"
        width = alone[pair[0]][1] * alone[pair[1]][1]
        if width <= min(MOST_NEW_COEFFICIENTS, model.df_resid - 2):
            codes = [alone[name][0] for name in pair]
            if not set(pair) & {*study.levels, *design.terms.inner}:  # keep each slope's meaning
                codes = [f"center({as_term(n)})" if sizes[n] > 2 else as_term(n) for n in pair]
            yield Addition(about, " + " + ":".join(codes))
            continue
        # A small table has no room for a whole interaction, but may have for a trend in a ratio.
        for two, ordered in permutations(pair):
            if sizes[two] == 2 and ordered in study.levels:
                is_number = pd.api.types.is_any_real_numeric_dtype(study.data[ordered])
                score = as_term(ordered) + ".cat.codes" * (not is_number)
                second = model.data[two].drop_duplicates().sort_values().tolist()[1]
                yield Addition(about, f" + I(({as_term(two)} == {second!r}) * center({score}))")
