"""Take a report's columns from a file or a DataFrame, and note the code that does so."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path

import numpy as np
import pandas as pd

from islands_glm.messages import name_rows, quote
from islands_glm.tools.tables.reader import Table
from islands_glm.tools.tables.summaries import find_summaries
from islands_glm.tools.tables.values import Column, convert, tidy


@dataclass
class Source:
    """What both kinds of source tell the reader of a report."""

    title: str
    form: str
    header: list[str]
    left_out: dict[int, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    code: list[str] = field(default_factory=list)


class FileSource(Source):
    """A table in a file."""

    def __init__(
        self, path: str | PathLike[str], expect: list[str], sheet: str | None, decimal: str | None
    ) -> None:
        self._table = table = Table.open(path, expect, sheet, decimal)
        self._options = {"sheet": table.sheet, "decimal": decimal}
        form = table.form + (f", sheet {quote(table.sheet)}" if table.sheet else "")
        super().__init__(Path(path).name, form, [c.name for c in table.columns], table.left_out)

    def read(
        self, used: Mapping[int, str], group: str | None, wrapped: Collection[str]
    ) -> pd.DataFrame:
        """The named columns. Those `wrapped` in C() may mix numbers with other labels."""
        columns = [self._table.column(name) for name in used.values()]
        labels = [
            c.name
            for c in columns
            if c.name == group or (c.name in wrapped and c.share(c.numeric) < 1)
        ]
        data = self._table.frame(columns, labels)
        self.notes, data.attrs = data.attrs["notes"], {}
        options = {"columns": list(used.values()), "labels": labels} | self._options
        lines = [f"    {key}={value!r}," for key, value in options.items() if value]
        self.code = ["data = ig.read_table(", f"    {self.title!r},", *lines, ")"]
        return data


class FrameSource(Source):
    """A DataFrame, which gets the checks that a file gets, but is never trimmed of its rows."""

    def __init__(self, data: pd.DataFrame) -> None:
        if data.empty:
            raise ValueError("The DataFrame has no rows.")
        self._data = data
        super().__init__("a DataFrame", "", [tidy(str(name)) for name in data.columns])

    def read(
        self, used: Mapping[int, str], group: str | None, wrapped: Collection[str]
    ) -> pd.DataFrame:
        """The named columns, with stray spaces taken off their labels."""
        rows, names = self._data.index.to_numpy(), list(used.values())
        columns = [
            _examine(self._data.iloc[:, i], name, rows) for i, name in enumerate(self.header)
        ]
        if (totals := find_summaries(columns, text=False)).any():
            raise ValueError(
                f"The DataFrame seems to hold a total or a mean in {name_rows(rows[totals])}. "
                "Drop what is not an observation."
            )
        data = self._data.iloc[:, list(used)].set_axis(names, axis=1).infer_objects()
        originals = self._data.columns[list(used)].tolist()
        self.code = ["# Start with the DataFrame that the report was given, under the name data."]
        self.code.append(f"data = data[{originals!r}].infer_objects()")
        if originals != names:
            self.code.append(f"data.columns = {names!r}")
        for place, name in used.items():
            if not isinstance(data[name].dtype, pd.StringDtype) and data[name].dtype != object:
                continue
            clean = convert(columns[place], ".", self.notes, name == group or name in wrapped)
            if clean.dtype != object:
                raise ValueError(
                    f"Column {quote(name)} holds numbers as text. Convert it with pd.to_numeric, "
                    f"or write C({name}) if they name categories."
                )
            pairs = dict(zip(data[name].tolist(), clean, strict=True)).items()
            if changes := {old: new for old, new in pairs if isinstance(old, str) and old != new}:
                data[name] = data[name].replace(changes)
                self.code.append(f"data[{name!r}] = data[{name!r}].replace({changes!r})")
        return data


def _examine(values: pd.Series, name: str, rows: np.ndarray) -> Column:
    if not pd.api.types.is_any_real_numeric_dtype(values):
        return Column.of(name, rows, values.astype(str).where(values.notna(), ""))
    numbers = values.to_numpy(float, na_value=np.nan)
    texts = np.array(["number", ""], dtype=object)[np.isnan(numbers).astype(int)]
    return Column(name, rows, np.arange(len(rows)), texts, numbers, numbers)
