"""What a fit says about counts: their mean, their distribution, and simulated ones."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple, cast

import numpy as np
import pandas as pd

from .. import inputs
from ..families import Distribution, NegativeBinomial, Truncated
from ..families.family import ByPart, Family
from ..families.mixed import MixedFamily
from ..messages import name_rows, quote
from ..precision import SMALLEST, TINY
from .boundary import FAR, extra_limits
from .linear import movement
from .mixed import Groups, MixedObjective, Shifts
from .objective import Rows
from .profile import Profile

if TYPE_CHECKING:
    from .result import Fit

MOST_PROBABILITIES = 10**8
# Each distinct row at an edge costs some tens of refits.
MOST_PROFILES = 5
# The step of the numerical derivatives, on the scale of the linear predictors.
NUDGE = 1e-4
# A mean whose log has a smaller slope than this in some predictor does not depend on it.
NO_SLOPE = 1e-5
# A linear predictor of this size is as good as infinite.
STAND_IN = 100


class Target(NamedTuple):
    """Some rows to predict for. `doubt` is the variance of a seen group's estimated shift."""

    rows: Rows
    index: pd.Index  # type: ignore[assignment]
    family: Family
    doubt: np.ndarray | float = 0.0


def target(fit: "Fit", new: pd.DataFrame | None, group: str | None = None) -> Target:
    """Return the design matrices and the labels of new rows, or else of the fitted ones."""
    table = None if new is None else inputs.as_table(new, "new")
    sample = fit.row_by_row.sample if table is None else fit.sample
    rows = sample.rows if table is None else sample.new_rows(table)
    plain = Target(rows, sample.index if table is None else table.index, sample.family)
    if group is not None and (sample.groups is None or group not in ("seen", "typical", "average")):
        raise ValueError(
            "group= is 'seen', 'typical' or 'average', and is for a model with a term such as "
            "(1 | site)."
        )
    if sample.groups is None or group == "typical":
        return plain
    if group == "average" or (group is None and table is not None and fit.group not in table):
        return plain._replace(family=replace(cast(MixedFamily, sample.family), averaged=True))
    return _in_groups(
        fit, plain, sample.groups.codes if table is None else _codes(sample.groups, table)
    )


def own_rows(fit: "Fit") -> Target:
    """Return the rows of the fit's own sample, each in its own group if it has one."""
    plain = Target(fit.sample.rows, fit.sample.index, fit.sample.family)
    return _in_groups(fit, plain, fit.sample.groups.codes) if fit.sample.groups else plain


def shifts_of(fit: "Fit") -> Shifts:
    """Return what a mixed model's counts say about its groups."""
    return cast(MixedObjective, fit.objective).shifts(predictors_of(fit, fit.sample.rows))


def _codes(groups: Groups, table: pd.DataFrame) -> np.ndarray:
    column = inputs.column(table, groups.name)
    codes = pd.Index(groups.labels, dtype=object).get_indexer(pd.Index(column, dtype=object))
    if (unseen := (codes < 0) & column.notna().to_numpy()).any():
        raise ValueError(
            f"'{groups.name}' is {quote(column[unseen].iloc[0])} in "
            f"{name_rows(table.index[unseen])}, which is new to the fit. Pass group='average'."
        )
    return codes


def _in_groups(fit: "Fit", plain: Target, codes: np.ndarray) -> Target:
    """Add each group's shift, which falls when the coefficients rise, since the counts stay."""
    objective, (z, spread, sigma) = cast(MixedObjective, fit.objective), shifts_of(fit)
    predictors = predictors_of(fit, objective.rows)
    predictors["count"] = predictors["count"] + sigma * z[objective.groups.codes]
    curvature = objective.family.distribution(predictors).derivatives(objective.y)[1][
        "count", "count"
    ]
    pulls = [
        objective.groups.total(x * curvature * objective.copies)
        for x in objective.rows.matrices["count"].T
    ]
    doubt = (sigma * spread) ** 2
    follows = np.transpose(pulls * doubt)
    shift = sigma * z - follows @ fit.peak.coefficients[objective.rows.where["count"]]
    matrices, offsets = dict(plain.rows.matrices), dict(plain.rows.offsets)
    matrices["count"] = matrices["count"] + follows[codes]
    offsets["count"] = offsets["count"] + np.where(codes < 0, np.nan, shift[codes])
    return plain._replace(rows=Rows(matrices, offsets), doubt=doubt[codes])


def predictors_of(fit: "Fit", rows: Rows) -> ByPart:
    """Return the fitted linear predictors of some rows."""
    predictors = rows.predictors(fit.peak.coefficients)
    for name, limit in extra_limits(fit.objective, fit.peak).items():
        if limit == 0:
            predictors[name] = np.full_like(predictors[name], -np.inf)
    if fit.zero and fit.peak.null_space["count"].size:
        # Rows that the count part never saw may be carried up by coefficients that ran off.
        unknown = movement(rows.matrices["count"], fit.peak.null_space["count"]).any(axis=1)
        unknown &= predictors["count"] > np.log(fit.sample.y.max()) + FAR / 2
        predictors["count"] = np.where(unknown, np.log(fit.sample.y.max()), predictors["count"])
    if fit.zero and fit.peak.null_space["zero"].size:
        # Log-odds that have run off stand for infinity, so they must outweigh any rate.
        log_odds, log_rate = predictors["zero"], np.clip(predictors["count"], 0, STAND_IN)
        ran_off = movement(rows.matrices["zero"], fit.peak.null_space["zero"]).any(axis=1)
        ran_off &= abs(log_odds) > FAR
        predictors["zero"] = log_odds + ran_off * np.sign(log_odds) * log_rate
        predictors["count"] = np.where(
            ran_off, np.minimum(predictors["count"], STAND_IN), predictors["count"]
        )
    return predictors


def distribution(fit: "Fit", target: Target) -> Distribution:
    """Return the distribution of each row's count."""
    return target.family.distribution(predictors_of(fit, target.rows))


def mean_and_slopes(fit: "Fit", target: Target) -> tuple[np.ndarray, ByPart]:
    """Return each row's mean count, and the slope of its log in each linear predictor."""
    slopes = log_slopes(
        fit, target.rows, lambda predictors: target.family.distribution(predictors).mean()
    )
    return distribution(fit, target).mean(), slopes


def log_slopes(fit: "Fit", rows: Rows, quantity: Callable[[ByPart], np.ndarray]) -> ByPart:
    """Return the slope of each row's log(quantity) in each of its linear predictors."""
    predictors = {
        p: np.clip(v, -2 * STAND_IN, 2 * STAND_IN) for p, v in predictors_of(fit, rows).items()
    }
    slopes = {}
    for part, predictor in predictors.items():
        up, down = (quantity(predictors | {part: predictor + h}) for h in (NUDGE, -NUDGE))
        slopes[part] = np.log((up + SMALLEST) / (down + SMALLEST)) / (2 * NUDGE)
    return slopes


def gradient(rows: Rows, slopes: ByPart) -> np.ndarray:
    """Pass each row's slopes in its predictors on to the coefficients."""
    return np.hstack([slopes[part][:, None] * X for part, X in rows.matrices.items()])


def delta_method(fit: "Fit", gradients: np.ndarray) -> np.ndarray:
    """Return the standard errors of quantities that have these slopes in the coefficients."""
    errors = np.linalg.norm(gradients @ fit.covariance.root, axis=1)
    return np.where(movement(gradients, fit.covariance.unmeasured).any(axis=1), np.nan, errors)


def rows_at_edge(fit: "Fit", rows: Rows, slopes: ByPart) -> ByPart:
    """Flag, for each part, the rows whose mean rests on a coefficient that has run to an edge."""
    flags = {}
    for part in fit.sample.designs:
        # A rate of 0 leaves a truncated mean at 1, where it has no slope but could still be higher.
        is_floor = part == "count" and fit.objective.family.lowest_counted > 0
        moves = np.nan_to_num(movement(rows.matrices[part], fit.peak.null_space[part]))
        flags[part] = moves.any(axis=1) & ((abs(slopes[part]) > NO_SLOPE) | is_floor)
    return flags


def confidence_band(fit: "Fit", target: Target, level: float) -> pd.DataFrame:
    """Return each row's mean count with its confidence limits."""
    (rows, index, family, doubt), critical = target, fit.covariance.critical(level)
    mean, slopes = mean_and_slopes(fit, target)
    error = np.sqrt(delta_method(fit, gradient(rows, slopes)) ** 2 + doubt)
    # A truncated mean cannot be below 1, so its band is built on the excess over 1.
    excess = np.maximum(mean - family.lowest, 0)
    with np.errstate(over="ignore"):
        stretch = mean / np.maximum(excess, family.lowest * NO_SLOPE**2 + SMALLEST)
        widening = np.exp(np.outer(error * stretch, [-critical, critical]))
        band = family.lowest + excess[:, None] * widening

    at_edge = rows_at_edge(fit, rows, slopes)
    edges_met = np.sum(list(at_edge.values()), axis=0)
    band[edges_met > 0] = np.nan
    for part in () if fit.robust else at_edge:
        if (chosen := at_edge[part] & (edges_met == 1)).any():
            band[chosen] = _profile_band(fit, target, chosen, part, critical)
            if fit.zero is not None:  # The other part adds its ordinary error.
                band[chosen] *= np.minimum(widening[chosen], 1 / TINY)
    band[(edges_met > 0) & (excess < np.exp(-FAR)), 0] = family.lowest
    return pd.DataFrame({"mean": mean, "lower": band[:, 0], "upper": band[:, 1]}, index)


def _profile_band(
    fit: "Fit", target: Target, chosen: np.ndarray, part: str, critical: float
) -> np.ndarray:
    """Return the means at the profile limits of one part's predictor, for the chosen rows."""
    rows = target.rows
    patterns, pattern_of = np.unique(rows.matrices[part][chosen], axis=0, return_inverse=True)
    if len(patterns) > MOST_PROFILES:
        return np.full((chosen.sum(), 2), np.nan)
    ends = np.empty((len(patterns), 2))
    for i, weights in enumerate(patterns):
        profile = Profile(fit.objective, fit.peak, part, weights)
        ends[i] = [profile.limit(side, critical * np.sqrt(fit.scale)) for side in (-1, 1)]
    predictors = {name: values[chosen] for name, values in predictors_of(fit, rows).items()}
    predictors[part] = ends[pattern_of.ravel()].T + rows.offsets[part][chosen]
    means = np.sort(target.family.distribution(predictors).mean().T, axis=1)
    return np.where(means > 1 / TINY, np.inf, means * (means > TINY**3))


def prediction_band(fit: "Fit", target: Target, level: float) -> pd.DataFrame:
    """Return each row's mean count, and the limits within which one new count should fall."""
    rows, index, family, _ = target
    family.require_probabilities("counts to predict")
    inputs.check_level(level)

    def count_part_mean(predictors: ByPart) -> np.ndarray:
        base = family.base(predictors)
        return (Truncated(base) if family.lowest_counted else base).mean()

    slopes = log_slopes(fit, rows, count_part_mean)
    doubt = np.fmin(delta_method(fit, gradient(rows, slopes)) ** 2 + target.doubt, 1)
    doubt[rows_at_edge(fit, rows, slopes)["count"]] = 0
    # An uncertain rate acts like differences between individuals: it adds to their alpha.
    predictors = predictors_of(fit, rows)
    base = family.base(predictors)
    alpha = np.maximum((base.variance() - base.mu) / base.mu**2, 0)
    widened = family.with_zeros(NegativeBinomial(base.mu, alpha + (1 + alpha) * doubt), predictors)
    ends = {"lower": widened.ppf((1 - level) / 2), "upper": widened.ppf((1 + level) / 2)}
    return pd.DataFrame({"mean": distribution(fit, target).mean(), **ends}, index)


def probabilities(fit: "Fit", target: Target, counts: Iterable[int] | None) -> pd.DataFrame:
    """Return the probability of each count in each row."""
    fit.objective.family.require_probabilities("counts to predict")
    counts = range(int(fit.sample.y.max()) + 1) if counts is None else counts
    if not isinstance(counts, range):
        counts = np.atleast_1d(counts if np.isscalar(counts) else list(counts)).tolist()
    if len(counts) * max(len(target.index), 10) > MOST_PROBABILITIES:
        raise ValueError(
            f"{len(counts):,} counts for {len(target.index):,} rows is too large a table. "
            "Choose the counts, as in counts=range(20), or use distribution().cdf."
        )
    chosen = inputs.counts(pd.Series(counts, name="counts", dtype=float))
    table = distribution(fit, target).pmf(chosen[:, None]).T
    return pd.DataFrame(table, target.index, chosen.astype(np.int64))


def simulate(
    fit: "Fit",
    new: pd.DataFrame | None,
    group: str | None,
    n: int,
    seed: int | np.random.Generator | None,
) -> np.ndarray:
    """Return `n` sets of counts for the rows."""
    fit.objective.family.require_probabilities("counts to simulate")
    if not isinstance(n, int | np.integer) or n < 1:
        raise ValueError(f"n is the number of data sets to simulate, 1 or more; got {n!r}.")
    new_groups = fit.group is not None and group in (None, "average")
    rows, index, family, _ = target(fit, new, "typical" if new_groups else group)
    if (gaps := np.isnan(rows.offsets["count"])).any():
        raise ValueError(
            f"The new data have missing values in {name_rows(index[gaps])}, so no count can be "
            "drawn there. Fill them in or leave those rows out."
        )
    rng, predictors = np.random.default_rng(seed), predictors_of(fit, rows)
    if new_groups:  # Rows that name the same group share their shift.
        table = fit.data if new is None else inputs.as_table(new, "new")
        codes = pd.factorize(table[fit.group])[0] if fit.group in table else np.full(len(index), -1)
        codes = np.where(codes < 0, codes.max() + np.cumsum(codes < 0), codes)
        shifts = fit.params["sigma"] * rng.standard_normal((n, codes.max() + 1))
        predictors["count"] = predictors["count"] + shifts[:, codes]
    return family.distribution(predictors).sample(rng, (n, len(index)))
