"""The rows to predict for: their design matrices, their groups and their linear predictors."""

from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple, cast

import numpy as np
import pandas as pd

from .. import inputs
from ..families.family import ByPart, Family
from ..families.mixed import MixedFamily
from ..messages import name_rows, quote
from .boundary import extra_limits
from .edges import FAR
from .linear import movement
from .mixed import Groups, MixedObjective, Shifts
from .objective import Rows

if TYPE_CHECKING:
    from .result import Fit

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
    _, curvatures = objective.family.distribution(predictors).derivatives(objective.y)
    weights = curvatures["count", "count"] * objective.copies
    pulls = [objective.groups.total(x * weights) for x in objective.rows.matrices["count"].T]
    doubt = (sigma * spread) ** 2
    follows = np.transpose(pulls * doubt)
    shift = sigma * z - follows @ fit.peak.coefficients[objective.rows.where["count"]]
    matrices, offsets = dict(plain.rows.matrices), dict(plain.rows.offsets)
    matrices["count"] = matrices["count"] + follows[codes]
    offsets["count"] = offsets["count"] + np.where(codes < 0, np.nan, shift[codes])
    return plain._replace(rows=Rows(matrices, offsets), doubt=doubt[codes])
