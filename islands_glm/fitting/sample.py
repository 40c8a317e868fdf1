"""The rows that a model is fitted to: checked, complete, and turned into arrays."""

from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from .. import inputs
from ..families.family import ByPart, Family
from ..families.mixed import MixedFamily
from ..messages import listing, name_rows, suggest
from .design import MOST_COLUMNS, Columns, Design, resolve_names
from .formulas import (
    Terms,
    backtick_advice,
    read_formula,
    read_zero_formula,
    split_random_intercept,
)
from .linear import directions, spans
from .mixed import Groups
from .objective import Rows
from .specification import Specification

# A frequency table is written out row by row only for what needs that, and up to this size.
MOST_REPEATED_ROWS = 10_000_000


@dataclass(frozen=True)
class Offset:
    """What is added to the count part's predictor: for `ig.fit`, the log of one exposure."""

    exposures: tuple[str, ...] = ()
    logs: tuple[str, ...] = ()  # columns that a statsmodels user has logged already
    constant: float = 0.0

    @property
    def columns(self) -> list[str]:
        """The columns that it reads."""
        return [*self.exposures, *self.logs]

    def of(self, table: Columns | pd.DataFrame, rows: int) -> np.ndarray:
        """Return each row's offset."""
        terms = [inputs.log_exposure(table[name]) for name in self.exposures]
        terms += [inputs.numbers(table[name]) for name in self.logs]
        return sum(terms, np.full(rows, self.constant))


@dataclass(frozen=True)
class Sample:
    """Everything that was read from the user's table, `source`, of which some rows were `kept`."""

    family: Family
    source: pd.DataFrame
    kept: np.ndarray
    response: str
    y: np.ndarray
    rows: Rows
    designs: dict[str, Design]
    offset: Offset
    steps: ByPart | None = None  # each part's standardised directions
    worked_out: Design | None = None  # of a response such as I(a + b)
    zero: str | None = None  # the zero part's formula
    clusters: np.ndarray | None = None
    groups: Groups | None = None  # of a random intercept
    frequency: np.ndarray | None = None
    n_dropped: int = 0
    missing: dict[str, int] = field(default_factory=dict)
    borrowed: dict[str, Any] = field(default_factory=dict)  # the caller's functions and constants

    @property
    def data(self) -> pd.DataFrame:
        """The rows that were kept."""
        return self.source[self.kept]

    @cached_property
    def index(self) -> pd.Index:
        """The labels of the rows that were kept."""
        return self.source.index[self.kept]

    @property
    def predictors(self) -> list[str]:
        """The columns that the formulas read."""
        return list(dict.fromkeys(n for design in self.designs.values() for n in design.variables))

    def repeated(self) -> "Sample":
        """Return a frequency table's sample with each row written out as often as it occurred."""
        rows = _each_copy(self.frequency, "Residuals, checks and plots need each row written out")
        designs = {part: design.take(rows) for part, design in self.designs.items()}
        matrices, offsets = (
            {p: v[rows] for p, v in by.items()} for by in (self.rows.matrices, self.rows.offsets)
        )
        groups = self.groups and Groups(
            self.groups.name, self.groups.codes[rows], self.groups.labels
        )
        return replace(
            self,
            source=self.data.iloc[rows],
            kept=np.ones(len(rows), dtype=bool),
            y=self.y[rows],
            rows=Rows(matrices, offsets),
            designs=designs,
            clusters=None if self.clusters is None else self.clusters[rows],
            groups=groups,
            frequency=None,
        )

    def new_counts(self, new: pd.DataFrame) -> np.ndarray:
        """Return the response of new rows."""
        if self.worked_out is None:
            return inputs.counts(inputs.column(new, self.response))
        columns = {name: inputs.column(new, name) for name in self.worked_out.variables}
        values = self.worked_out.for_rows(columns, new.index)[:, 0]
        return inputs.counts(pd.Series(values, new.index, name=self.response))

    def new_rows(self, new: pd.DataFrame) -> Rows:
        """Return the matrices for new data. A row with a missing value is all NaN."""
        for name in self.offset.columns:
            if name not in new.columns:
                raise ValueError(
                    f"The model has an exposure, so the new data need the column '{name}'. "
                    "Set it to 1 for the rate per unit."
                )
        columns, kept, _ = _complete_rows(new, [*self.predictors, *self.offset.columns])
        matrices = {p: np.ones((len(new), X.shape[1])) for p, X in self.rows.matrices.items()}
        offsets = {part: np.zeros(len(new)) for part in matrices}
        built = {
            design: design.for_rows(columns, new.index[kept]) for design in {*self.designs.values()}
        }
        for part, design in self.designs.items():
            matrices[part][kept] = built[design]
            matrices[part][~kept] = offsets[part][~kept] = np.nan
        if kept.any():
            offsets["count"][kept] = self.offset.of(columns, kept.sum())
        return Rows(matrices, offsets)


def read_sample(specification: Specification, table: Any, scope: Mapping[str, Any]) -> Sample:
    """Check the data, leave out incomplete rows from every part at once, and build the arrays."""
    family, zero, exposure = specification.family, specification.zero, specification.exposure
    data = inputs.as_table(table).copy()  # so that later changes to the table cannot reach the fit
    formula, group = split_random_intercept(specification.formula)
    cluster, frequency = specification.cluster, specification.frequency
    named = exposure, cluster, group, frequency
    others = tuple(name for name in data.columns if isinstance(name, str) and name not in named)
    response, predictors = read_formula(formula, others)
    others = tuple(name for name in others if name not in response.bare)
    sides = [response, predictors, *([] if zero is None else [read_zero_formula(zero, others)])]

    used, borrowed = _find_columns(sides, data, scope, f"{specification.formula} {zero}")
    if frequency is not None and frequency in [*used, *named[:-1]]:
        raise ValueError(f"'{frequency}' is the frequency, so it can have no other role.")
    columns, kept, missing = _complete_rows(data, [*used, *named], frequency)
    copies = None if frequency is None else inputs.counts(columns[frequency])
    if not kept.any():
        gaps = listing(f"'{name}' is missing in {n:,}" for name, n in missing.items())
        cure = f": {gaps}. Fill in or leave out the emptiest column" if gaps else ""
        raise ValueError(f"The data have no complete rows to fit{cure}.")
    index = data.index if kept.all() else data.index[kept]

    def design(terms: Terms) -> Design:
        own = {name: columns[name] for name in columns if name in terms.bare + terms.inner}
        if copies is None or (
            set(terms.inner) <= set(terms.levels) and terms.called in ((), ("C",))
        ):
            return Design(terms, own, borrowed, index)
        # A term such as center(x) or a spline depends on how often each value occurs.
        rows = _each_copy(copies, f"'{terms.formula}' has terms to work out from all the rows")
        whole = Design(
            terms, {n: values.iloc[rows] for n, values in own.items()}, borrowed, index[rows]
        )
        return whole.take(np.searchsorted(rows, np.arange(len(index))))

    name = response.bare[0] if response.bare else str(response.formula)
    worked_out = None if response.bare else design(response)
    y = read_counts(_worked_out(worked_out, index) if worked_out else columns[name], family)
    for terms in sides[1:]:
        _refuse_stray_text(terms, columns, data)
    offset = Offset(() if exposure is None else (exposure,))
    log_exposure = offset.of(columns, len(y))

    designs = {"count": design(predictors)}
    if zero is not None:
        designs["zero"] = design(sides[2])
    elif family.zero_prefix:
        zero, designs["zero"] = "~" + specification.formula.split("~", 1)[1], designs["count"]
        # Longer watching clears a hurdle more often, and the predictors must not get the credit.
        varies = family.zero_follows_exposure and np.ptp(log_exposure) > 0
        if varies and not spans(designs["count"].matrix, log_exposure):
            zero += f" + {log_term(str(exposure))}"
            designs["zero"] = design(read_zero_formula(zero, others))
    groups = (
        None if group is None else _read_groups(columns[group], specification, designs["count"])
    )
    family = family if group is None else MixedFamily.of(family)
    _refuse_too_many(designs, family, len(y) if copies is None else int(copies.sum()))

    matrices = {part: made.matrix for part, made in designs.items()}
    steps = {"count": _standardise(designs["count"], "formula")}
    if "zero" in designs:
        is_shared = designs["zero"] is designs["count"]
        steps["zero"] = (
            steps["count"] if is_shared else _standardise(designs["zero"], "zero formula")
        )
    for part in family.extra:  # such as alpha, which is an intercept that all rows share
        matrices[part], steps[part] = np.ones((len(y), 1)), np.ones((1, 1))
    offsets = dict.fromkeys(matrices, np.zeros(len(y))) | {"count": log_exposure}
    return Sample(
        family=family,
        source=data,
        kept=kept,
        response=name,
        y=y,
        rows=Rows(matrices, offsets),
        designs=designs,
        offset=offset,
        steps=steps,
        worked_out=worked_out,
        zero=zero,
        clusters=None if cluster is None else pd.factorize(columns[cluster])[0],
        groups=groups,
        frequency=copies,
        n_dropped=int(_copies(data, frequency)[~kept].sum()),
        missing=missing,
        borrowed=borrowed,
    )


def _read_groups(column: pd.Series, specification: Specification, design: Design) -> Groups:
    name, (codes, labels) = str(column.name), pd.factorize(column, sort=True)
    if specification.robust or specification.cluster:
        raise ValueError(
            f"(1 | {name}) already allows for the groups, so leave out robust= and cluster=. "
            "For a second grouping, use R's glmmTMB or lme4, or Python's Bambi."
        )
    if len(labels) <= len(design.names) and spans(design.matrix, np.eye(len(labels))[codes]):
        raise ValueError(
            f"The other terms already give each of the {len(labels)} groups of '{name}' a mean of "
            f"its own, which leaves nothing for (1 | {name}) to measure. Take one or the other out."
        )
    return Groups(name, codes, np.asarray(labels))


def _copies(data: pd.DataFrame, frequency: str | None) -> np.ndarray:
    """Return how many rows each row of a table stands for; 1 where that is missing."""
    copies = np.ones(len(data))
    if frequency is not None:
        column = inputs.column(data, frequency)
        copies[column.notna()] = inputs.counts(column.dropna())
    return copies


def _each_copy(frequency: Any, reason: str) -> np.ndarray:
    """Return each row's position, as often as it occurred."""
    if frequency.sum() > MOST_REPEATED_ROWS:
        raise ValueError(
            f"{reason}, and the table stands for {frequency.sum():,.0f}; the limit is "
            f"{MOST_REPEATED_ROWS:,}. Estimates, intervals, contrasts, tests and predictions for "
            "new rows have no such limit if the formula names only plain columns."
        )
    return np.repeat(np.arange(len(frequency)), frequency.astype(np.int64))


def log_term(column: str) -> str:
    """Return the formula's term for the log of a column."""
    return f"np.log({column})" if column.isidentifier() else f"np.log(`{column}`)"


def _find_columns(
    sides: list[Terms], data: pd.DataFrame, scope: Mapping[str, Any], text: str
) -> tuple[list[str], dict[str, Any]]:
    """Return the columns that the formulas use, and what they borrow from the caller."""
    used: list[str] = []
    borrowed: dict[str, Any] = {}
    for terms in sides:
        names, found = resolve_names(terms, data, scope)
        used, borrowed = used + names, borrowed | found
    if absent := [name for name in used if name not in data.columns]:
        advice = backtick_advice(text, tuple(map(str, data.columns)))
        raise ValueError(
            f"The data have no column '{absent[0]}'. {advice or suggest(absent[0], data.columns)}"
        )
    return used, borrowed


def read_counts(values: pd.Series, family: Family) -> np.ndarray:
    """Return the response, if this model can describe it."""
    y = inputs.counts(values)
    if y.min() < family.lowest:
        raise ValueError(
            f"'{values.name}' is zero in {name_rows(values.index[y == 0])}, but a "
            "zero-truncated model is for counts that cannot be zero. Use a hurdle or an ordinary "
            "family, or keep only the positive counts."
        )
    if not y.any():
        raise ValueError(
            f"'{values.name}' is zero in every row used, so there is no rate to estimate. "
            "Check the column, or collect data with at least one event."
        )
    return y


def _worked_out(response: Design, index: pd.Index) -> pd.Series:
    if len(response.names) != 1:
        raise ValueError(f"The response '{response.terms.formula}' must be one column of counts.")
    return pd.Series(response.matrix[:, 0], index, name=response.names[0])


def _complete_rows(
    data: pd.DataFrame, names: Iterable[Hashable], frequency: str | None = None
) -> tuple[Columns, np.ndarray, dict[str, int]]:
    """Return the named columns without incomplete rows, the rows kept, and each column's gaps."""
    columns: dict[Any, pd.Series] = {
        name: inputs.column(data, name) for name in dict.fromkeys(names) if name is not None
    }
    copies, missing = _copies(data, frequency), {}
    kept = copies > 0
    for name, values in columns.items():
        gaps = np.asarray(values.array.isna())
        if gaps.any():
            kept &= ~gaps
            missing[name] = int(copies[gaps].sum())
    if not kept.all():
        columns = {name: values[kept] for name, values in columns.items()}
    return columns, kept, missing


def _refuse_stray_text(terms: Terms, columns: Columns, data: pd.DataFrame) -> None:
    for name in terms.bare:
        # A column that the user made categorical is meant as categories, whatever it holds.
        if inputs.is_categories(columns[name]) and not inputs.is_categories(data[name]):
            inputs.refuse_numbers_as_text(columns[name])


def _refuse_too_many(designs: dict[str, Design], family: Family, rows: int) -> None:
    for design in designs.values():
        if not design.names:
            raise ValueError(
                "A formula needs at least one term. For an intercept alone, use '~ 1'."
            )
    size = sum(len(design.names) for design in designs.values()) + len(family.extra)
    if size + family.quasi > rows or size > MOST_COLUMNS:
        widest = max(
            (term for design in designs.values() for term in design.spec.structure),
            key=lambda term: len(term.columns),
        )
        culprit = f" '{widest.term}' alone has {len(widest.columns):,}." * (len(widest.columns) > 1)
        limit = f"only {rows:,} complete rows" if rows <= size else f"the limit is {MOST_COLUMNS:,}"
        raise ValueError(
            f"The model has {size + family.quasi:,} parameters, and {limit}.{culprit} "
            "Use fewer terms or merge levels."
        )


def _standardise(design: Design, where: str) -> np.ndarray:
    """Return the standardised directions of a design, or refuse a column that is redundant."""
    standardised, null_space = directions(design.matrix)
    if not null_space.size:
        return standardised
    # Blame the first column that the ones before it can already make.
    low, high = 0, len(design.names)
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (
            (low, middle)
            if directions(design.matrix[:, :middle]).null_space.size
            else (middle, high)
        )
    name, values = design.names[low], design.matrix[:, low]
    tied = np.flatnonzero(directions(design.matrix[:, :high]).null_space[:low].any(axis=1))
    if not values.any():
        fault = "is 0 in every row used (for categories: no row has that combination)"
    elif np.ptp(values) == 0:
        fault = "has the same value in every row used"
    else:
        fault = "can be worked out from " + listing(f"'{design.names[i]}'" for i in tied)
    raise ValueError(
        f"'{name}' {fault}, so its effect cannot be estimated. Take it out of the {where} or "
        "merge levels. For powers of a number far from 0, use poly(x, 2) or center(x). "
        "For a natural spline beside an intercept, use ns(x, 3)."
    )
