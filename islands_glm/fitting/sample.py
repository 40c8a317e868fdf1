"""The rows that a model is fitted to, as arrays; and the same arrays for new rows."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from .. import inputs
from ..families.family import ByPart, Family
from .design import Columns, Design
from .mixed import Groups
from .objective import Rows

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
    scaling: ByPart | None = None  # the matrix that standardises each part's predictors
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
        rows = each_copy(self.frequency, "Residuals, checks and plots need each row written out")
        designs = {part: design.take(rows) for part, design in self.designs.items()}
        groups = self.groups and Groups(
            self.groups.name, self.groups.codes[rows], self.groups.labels
        )
        return replace(
            self,
            source=self.data.iloc[rows],
            kept=np.ones(len(rows), dtype=bool),
            y=self.y[rows],
            rows=self.rows.take(rows),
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
        columns, kept, _ = complete_rows(new, [*self.predictors, *self.offset.columns])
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


def complete_rows(
    data: pd.DataFrame, names: Iterable[Hashable], frequency: str | None = None
) -> tuple[Columns, np.ndarray, dict[str, int]]:
    """Return the named columns without incomplete rows, the rows kept, and each column's gaps."""
    columns: dict[Any, pd.Series] = {
        name: inputs.column(data, name) for name in dict.fromkeys(names) if name is not None
    }
    copies, missing = copies_of(data, frequency), {}
    kept = copies > 0
    for name, values in columns.items():
        gaps = np.asarray(values.array.isna())
        if gaps.any():
            kept &= ~gaps
            missing[name] = int(copies[gaps].sum())
    if not kept.all():
        columns = {name: values[kept] for name, values in columns.items()}
    return columns, kept, missing


def copies_of(data: pd.DataFrame, frequency: str | None) -> np.ndarray:
    """Return how many rows each row of a table stands for; 1 where that is missing."""
    copies = np.ones(len(data))
    if frequency is not None:
        column = inputs.column(data, frequency)
        copies[column.notna()] = inputs.counts(column.dropna())
    return copies


def each_copy(frequency: Any, reason: str) -> np.ndarray:
    """Return each row's position, as often as it occurred."""
    if frequency.sum() > MOST_REPEATED_ROWS:
        raise ValueError(
            f"{reason}, and the table stands for {frequency.sum():,.0f}; the limit is "
            f"{MOST_REPEATED_ROWS:,}. Estimates, intervals, contrasts, tests and predictions for "
            "new rows have no such limit if the formula names only plain columns."
        )
    return np.repeat(np.arange(len(frequency)), frequency.astype(np.int64))
