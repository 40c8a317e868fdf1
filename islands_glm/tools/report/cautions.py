"""What a statistician would point out before letting the numbers be quoted."""

from collections.abc import Iterator

import numpy as np
from scipy import stats

from islands_glm.analysis.residual import residuals
from islands_glm.messages import format_p, listing, name_rows, quote

from .choice import Choice, title
from .ratios import FEW_GROUPS, Ratios
from .spelling import as_term
from .study import NO_VALUE, Study

ROWS_FOR_BENDS = 20_000
MOST_BENDS = 8


def find_cautions(study: Study, choice: Choice) -> list[str]:
    """Every caution that applies, the gravest first."""
    checks = (_gaps, _groups, _empty_levels, _thin_data, _bends, _outliers)
    return [caution for check in checks for caution in check(study, choice)]


def _gaps(study: Study, choice: Choice) -> Iterator[str]:
    blank = study.dropped.get(f"{NO_VALUE} {quote(study.response)}")
    if blank is not None and study.y.min() == 1:
        yield (
            f"{quote(study.response)} is never 0, but has no value in {name_rows(blank)}. If a "
            "blank means that none were seen, write 0 and run the report again."
        )
    lost = sum(len(rows) for why, rows in study.dropped.items() if why.startswith(NO_VALUE))
    if lost > 0.1 * (total := len(study.data) + lost):
        yield (
            f"{lost:,} of {total:,} rows have a missing value. If they differ from the rest, "
            "the results are biased."
        )


def _groups(study: Study, choice: Choice) -> Iterator[str]:
    if study.group is None:
        return
    groups = study.data[study.group]
    if (count := choice.model.n_clusters or 0) < FEW_GROUPS:
        yield (
            f"Only {count} groups of {quote(study.group)} inform the fit, and cluster-robust "
            f"errors are unsteady below {FEW_GROUPS}. Each interval is the wider of the grouped "
            "and the ungrouped one, and may still be too narrow. Consider a mixed model, or put "
            "the group in the formula if the predictors vary within it."
        )
    for name in study.levels:
        spread = groups.groupby(study.data[name].to_numpy()).nunique()
        if len(lone := spread.index[spread == 1]):
            yield (
                f"In {quote(name)}, only one group has {listing(map(quote, lone))}. Its effect "
                "cannot be told from that group's own, so no interval for it can be trusted."
            )


def _empty_levels(study: Study, choice: Choice) -> Iterator[str]:
    explained = False
    for name in study.levels:
        totals = study.y.groupby(study.data[name].to_numpy()).sum()
        if len(empty := totals.index[totals == 0]):
            explained = True
            limit = "Report the limit of its interval, which comes from the profile likelihood"
            if choice.model.zero:
                limit = _limit_without_zero_part(study, choice)
            if study.group:
                limit += ". It may be too tight, as it takes the rows as independent"
            yield (
                f"Nothing was counted where {quote(name)} is {listing(map(quote, empty))}. The "
                "best estimate of that rate is 0, which has no standard error or usual p-value. "
                f"It does not show that the true rate is 0. {limit}."
            )
    if not explained:
        yield from choice.model.boundary_notes


def _limit_without_zero_part(study: Study, choice: Choice) -> str:
    ordinary = choice.candidates.get("negbin", choice.candidates["poisson"])
    rows = [row for row in Ratios(study, ordinary).rows() if row.value == 0 and row.interval]
    limits = listing(f"{row.interval} ({row.contrast.label})" for row in rows)
    return "Either part of the model could explain those zeros, so neither can be pinned down" + (
        f". For the ratio of overall means, the {title(ordinary.family)} model's profile "
        f"interval is {limits}" * bool(rows)
    )


def _thin_data(study: Study, choice: Choice) -> Iterator[str]:
    events, size = int((study.y > 0).sum()), len(choice.model.params)
    if events < max(5 * size, 20):
        yield (
            f"The non-zero counts number only {events}, for {size} parameter{'s' * (size > 1)}. "
            "The intervals are approximate, and the checks have little power to find a fault."
        )
    if study.y.max() == 1:
        yield (
            "The counts are only 0 and 1. If they record presence or absence, so that 2 could "
            "not have occurred, use logistic regression instead."
        )
    for name in study.levels:
        sizes = study.data[name].value_counts()
        if len(rare := sizes.index[sizes == 1]):
            yield (
                f"In {quote(name)}, a single row has {listing(map(quote, rare))}. Check the "
                "spelling: a slip of the finger makes a new category."
            )


def _bends(study: Study, choice: Choice) -> Iterator[str]:
    """No family mends a wrong curve, so try a square for each number that enters as a line."""
    count_part, model = study.terms[0], choice.model
    straight = [
        name
        for name in count_part.bare
        if name not in (*study.levels, *count_part.inner) and study.data[name].nunique() > 3
    ][:MOST_BENDS]
    rows = study.data
    if len(rows) > ROWS_FOR_BENDS:
        rows = rows.sample(ROWS_FOR_BENDS, random_state=0)
    for name in straight:
        formula = f"{model.formula} + I(center({as_term(name)})**2)"
        try:
            bent = model.refit(formula=formula, data=rows, zero=model.zero)
        except ValueError:
            continue
        p_value = bent.pvalues[~bent.pvalues.index.isin(model.params.index)].min()
        if p_value < 0.01 / len(straight):
            yield (
                f"The effect of {quote(name)} seems to bend ({format_p(p_value)} for its square), "
                "so one ratio does not hold over its whole range. "
                f"Try adding I({as_term(name)}**2) to the formula."
            )


def _outliers(study: Study, choice: Choice) -> Iterator[str]:
    if choice.model.family == "quasipoisson":
        scores = residuals(choice.model, "deviance") / np.sqrt(choice.model.scale)
    else:
        scores = residuals(choice.model)
    far = scores.abs() > stats.norm.isf(0.005 / len(scores))
    if far.any():
        yield (
            f"The model can hardly explain the count in {name_rows(scores.index[far])}. Check "
            "against the field notes, but do not drop a count merely for being surprising."
        )
