"""Take a report's columns from a file or a DataFrame, and note the code that does so."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from islands_glm.messages import quote
from islands_glm.tools.tables.cells import Column, tidy
from islands_glm.tools.tables.files import SEPARATORS
from islands_glm.tools.tables.missing import Missing
from islands_glm.tools.tables.table import Rows, Table, runs


@dataclass
class Source:
    """What both kinds of source tell the reader of a report."""

    title: str
    form: str
    header: list[str]
    left_out: dict[int, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    code: list[str] = field(default_factory=list)
    whole_numbers: list[str] = field(default_factory=list)  # the columns that could be tallies


class FileSource(Source):
    """A table in a file."""

    def __init__(
        self, path: str | PathLike[str], expect: list[str], missing: Missing = None, **options: Any
    ) -> None:
        self._table = table = Table.open(path, expect, **options)
        self._missing, self._options = missing, options | {"sheet": table.grid.sheet}
        if separator := table.grid.separator:
            form = f"text separated by {SEPARATORS.get(separator, repr(separator))}"
        else:
            form = f"a workbook, sheet {quote(table.grid.sheet)}"
        super().__init__(Path(path).name, form, [column.name for column in table.columns])

    def read(
        self, used: Mapping[int, str], group: str | None, wrapped: Collection[str]
    ) -> pd.DataFrame:
        """The named columns. Those `wrapped` in C() may mix numbers with other labels."""
        self._table.select(used, self._missing)
        labels = _labels(self._table, used, group, wrapped)
        data = self._table.frame(used, labels)
        self.left_out, self.notes = self._table.left_out, self._table.notes
        self.whole_numbers = _whole_numbers(self._table)
        options = {
            "columns": list(used.values()),
            "labels": [used[place] for place in labels] or None,
            "missing": self._missing,
        } | self._options
        lines = [f"    {key}={value!r}," for key, value in options.items() if value is not None]
        self.code = ["data = ig.read_table(", f"    {self.title!r},", *lines, ")"]
        return data


class FrameSource(Source):
    """A DataFrame, which is read by the same rules as a file."""

    def __init__(self, data: pd.DataFrame, missing: Missing = None, rows: Rows = None) -> None:
        if data.empty:
            raise ValueError("The DataFrame has no rows.")
        self._data, self._missing, self._rows = data, missing, rows
        super().__init__("a DataFrame", "", [tidy(str(name)) for name in data.columns])

    def read(
        self, used: Mapping[int, str], group: str | None, wrapped: Collection[str]
    ) -> pd.DataFrame:
        """The named columns, with stray spaces taken off their labels."""
        given, index = self._data, self._data.index
        numbered = index.dtype.kind in "iu" and index.is_unique
        rows = index.to_numpy() if numbered else np.arange(len(index))
        columns = [_examine(given.iloc[:, i], name, rows) for i, name in enumerate(self.header)]
        if index.dtype.kind == "O":  # data.loc["Total"] = data.sum() labels the row here
            columns.append(_examine(pd.Series(index.to_flat_index().map(str)), "", rows))
        table = Table(columns, self._rows, ".")
        categories = [place for place in used if given.dtypes.iloc[place] == "category"]
        try:
            table.select(used, self._missing)
            clean = table.frame(used, _labels(table, used, group, wrapped) + categories)
        except ValueError as error:
            if numbered:
                raise
            raise ValueError(f"{error} Rows are counted here from 0, as by iloc.") from None
        self.notes, self.whole_numbers = table.notes, _whole_numbers(table)
        self.left_out = {
            row if numbered else index[row]: why for row, why in table.left_out.items()
        }

        self.code = ["# Start with the DataFrame that the report was given, under the name data."]
        if not (kept := np.isin(rows, clean.index)).all():
            parts = [f"data.iloc[{start}:{stop}]" for start, stop in runs(kept)]
            self.code.append(f"data = pd.concat([{', '.join(parts)}])")
        originals, names = given.columns[list(used)].tolist(), list(used.values())
        data = given.iloc[kept, list(used)].set_axis(names, axis=1).infer_objects()
        self.code.append(f"data = data[{originals!r}].infer_objects()")
        if originals != names:
            self.code.append(f"data.columns = {names!r}")
        for name in names:
            data[name] = self._corrected(data[name], clean[name].set_axis(data.index))
        return data

    def _corrected(self, given: pd.Series, clean: pd.Series) -> pd.Series:
        """Change only what the reader changed, so that dates and categories keep their type."""
        cell = f"data[{given.name!r}]"
        if codes := given[given.notna() & clean.isna()].drop_duplicates().tolist():
            given = given.mask(given.isin(codes)).infer_objects()
            self.code.append(f"{cell} = {cell}.mask({cell}.isin({codes!r})).infer_objects()")
        if given.dtype.kind != "O":
            return given
        if clean.dtype.kind in "if":
            if pd.to_numeric(given, errors="coerce").count() < given.count():
                raise ValueError(
                    f"Column {quote(given.name)} holds numbers as text. Convert it to numbers, "
                    f"or write C({given.name}) if they name categories."
                )
            self.code.append(f"{cell} = pd.to_numeric({cell})")
            return pd.to_numeric(given)
        pairs = dict(zip(given.tolist(), clean.tolist(), strict=True)).items()
        if changes := {old: new for old, new in pairs if isinstance(old, str) and old != new}:
            self.code.append(f"{cell} = {cell}.astype(object).replace({changes!r})")
            return given.astype(object).replace(changes)
        return given


def _labels(
    table: Table, used: Mapping[int, str], group: str | None, wrapped: Collection[str]
) -> list[int]:
    """The columns to read as labels even where they look like numbers."""
    mixed = [i for i in used if (~table.columns[i].numeric & ~table.columns[i].blank).any()]
    return [i for i, name in used.items() if name == group or (name in wrapped and i in mixed)]


def _whole_numbers(table: Table) -> list[str]:
    whole = [c for c in table.columns if c.share((c.values >= 0) & (c.values % 1 == 0)) == 1]
    return [column.name for column in whole]


def _examine(values: pd.Series, name: str, rows: np.ndarray) -> Column:
    if not pd.api.types.is_any_real_numeric_dtype(values):
        cells = values.astype(str).astype(object).where(values.notna().to_numpy(), "")
        return Column.of(name, rows, cells.to_numpy())
    codes, numbers = pd.factorize(values.to_numpy(float, na_value=np.nan), use_na_sentinel=False)
    texts = ["" if np.isnan(number) else f"{number:.15g}" for number in numbers.tolist()]
    return Column(name, rows, codes, np.array(texts, dtype=object), numbers, numbers)
