"""What a statistician would point out before letting the numbers be quoted."""

from collections.abc import Iterator

import numpy as np
from scipy import stats

from islands_glm.analysis.residual import residuals
from islands_glm.fitting.inference import exposure_caution
from islands_glm.fitting.reading import log_term
from islands_glm.messages import counted, format_p, listing, name_rows, quote

from .choice import Choice, title
from .mean import exposure_power
from .study import NO_VALUE, Study

# Below this many groups, cluster-robust errors can come out far too small by chance.
FEW_GROUPS = 20
TWINS = 0.9


def find_cautions(study: Study, choice: Choice) -> list[str]:
    """Every caution that applies: the design, then the mean, then the rest."""
    checks = (_gaps, _series, _groups, _mean, _wild_rows, _twins, _empty_levels, _thin_data)
    cautions = [caution for check in checks for caution in check(study, choice)]
    return [*cautions, *filter(None, [exposure_caution(choice.model)])]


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


def _series(study: Study, choice: Choice) -> Iterator[str]:
    if series := choice.series:
        yield (
            f"The rows are not independent: {series.order}, each residual follows the one before "
            f"(autocorrelation {series.correlation:.2f}). So the intervals are clustered by "
            f"{choice.model.n_clusters} blocks of consecutive rows. If this is a series in time, "
            "a missing trend or season can still mimic an effect. If the rows are listed by site "
            "or animal, name that column as the group instead."
        )


def _groups(study: Study, choice: Choice) -> Iterator[str]:
    if study.group is None:
        return
    groups = study.rows[study.group]
    if (count := choice.model.n_clusters or 0) < FEW_GROUPS:
        yield (
            f"Only {count} groups of {quote(study.group)} inform the fit, and cluster-robust "
            f"errors are unsteady below {FEW_GROUPS}. Each interval is the wider of the grouped "
            "and the ungrouped one, and may still be too narrow. You could put "
            "the group in the formula if the predictors vary within it."
        )
    for name in study.levels:
        spread = groups.groupby(study.rows[name].to_numpy()).nunique()
        if len(lone := spread.index[spread == 1]):
            yield (
                f"In {quote(name)}, only one group has {listing(map(quote, lone))}. Its effect "
                "cannot be told from that group's own, so no interval for it can be trusted."
            )


def _mean(study: Study, choice: Choice) -> Iterator[str]:
    model = choice.model
    if choice.added:
        yield (
            f"Your formula lacks {listing(each.about for each in choice.added)}, and that is what "
            f"made the counts look overdispersed. The results are for {model.formula}. The data "
            "suggested the change, so check that it makes sense."
        )
    for each in choice.missing:
        yield (
            f"The formula seems to lack {each.about} ({format_p(each.p_value)}, allowing for the "
            "spread and for the search). One ratio may not hold for all rows. Run the report "
            f"again with {model.formula}{each.change}."
        )
    if (power := exposure_power(study, model)) is not None:
        yield (
            f"The counts are not proportional to {quote(study.exposure)}, as an exposure assumes: "
            f"doubling it multiplies them by about {2**power:.2f}. To allow for that, "
            f"add {log_term(str(study.exposure))} to the formula."
        )
    cells = study.data[list(study.levels)]
    is_table = len(study.levels) > 1 and len(study.levels) == len(study.predictors)
    is_spread = choice.plain != "poisson" or choice.model.scale > 1
    if is_table and is_spread and not study.frequency and not cells.duplicated().any():
        yield (
            "Each combination of the predictors has one row, so extra spread cannot be told from "
            "a missing interaction. The wider intervals allow for ratios that vary."
        )


def _wild_rows(study: Study, choice: Choice) -> Iterator[str]:
    model = choice.model
    advice = "Check against the field notes, but do not drop a count merely for being surprising."
    if choice.wild:
        rows = name_rows(study.data.index[choice.wild])
        yield f"All the extra spread comes from {rows}. {advice}"
    elif not study.is_binary:
        scores = residuals(model, "deviance" if model.family == "quasipoisson" else "quantile")
        far = scores.abs() / np.sqrt(model.scale) > stats.norm.isf(0.005 / len(scores))
        if far.any():
            rows = name_rows(scores.index[far].unique())
            yield f"The model can hardly explain the count in {rows}. {advice}"


def _twins(study: Study, choice: Choice) -> Iterator[str]:
    numbers = [name for name in study.predictors if name not in study.levels]
    correlations = study.rows[numbers].corr(numeric_only=True).abs()
    if twins := [quote(x) for x, row in correlations.iterrows() if (row > TWINS).sum() > 1]:
        yield (
            f"Each of {listing(twins)} moves closely with another of them (correlation above "
            f"{TWINS}). A ratio changes one and holds the other, which the data hardly ever do."
        )


def _empty_levels(study: Study, choice: Choice) -> Iterator[str]:
    explained = False
    for name in study.levels:
        totals = study.y.groupby(study.rows[name].to_numpy()).sum()
        if len(empty := totals.index[totals == 0]):
            explained = True
            yield (
                f"Nothing was counted where {quote(name)} is {listing(map(quote, empty))}. The "
                "best estimate of that rate is 0, which does not show that the true rate is 0. "
                "Report the limit of its interval, which comes from the profile likelihood"
                + f" of the {title(choice.plain)} model" * bool(choice.model.zero)
                + ". It may be too tight, as it takes the rows as independent"
                * bool(choice.model.cluster)
                + "."
            )
    if not explained:
        yield from choice.model.boundary_notes


def _thin_data(study: Study, choice: Choice) -> Iterator[str]:
    size = len(choice.model.params)
    if (events := int(study.y.sum())) < max(10 * size, 20) or choice.model.df_resid < 10:
        yield (
            f"The data are thin: {events:,} events in {choice.model.nobs:,} rows, for "
            f"{counted(size, 'parameter')}. The intervals are approximate, and the checks have "
            "little power to find a fault."
        )
    for name in study.levels:
        sizes = study.rows[name].value_counts()
        if len(rare := sizes.index[sizes == 1]):
            yield (
                f"In {quote(name)}, a single row has {listing(map(quote, rare))}. Check the "
                "spelling: a slip of the finger makes a new category."
            )
