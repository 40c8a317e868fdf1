"""A table whose cells are still text, and the choice of which rows are observations."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from os import PathLike
from pathlib import Path

import numpy as np
import pandas as pd

from islands_glm.messages import name_rows, quote

from .cells import Column, tidy
from .files import Grid, open_grid
from .layout import (
    check_lengths,
    find_columns,
    find_repeated_headers,
    find_second_table,
    find_text_lines,
)
from .missing import Missing, empty_codes
from .names import find_name
from .numerals import is_number
from .summaries import find_summaries
from .values import convert

Rows = Sequence[int] | Sequence[Sequence[int]] | None


@dataclass
class Table:
    """The columns of a file or a DataFrame, and an account of how they were read."""

    columns: list[Column]
    rows: Rows = None
    decimal: str | None = None
    grid: Grid = field(default_factory=lambda: Grid([]))
    header: int = 0
    left_out: dict[int, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    settled: Collection[int] = ()  # the columns whose codes for missing are all known

    @classmethod
    def open(
        cls,
        path: str | PathLike[str],
        expect: Collection[str],
        *,
        rows: Rows = None,
        sheet: str | None = None,
        decimal: str | None = None,
        text: bool = False,
    ) -> "Table":
        """Find the table in a file. The names in `expect` help to find its header."""
        if decimal not in (None, ".", ","):
            raise ValueError(f"The decimal mark is '.' or ',', not {decimal!r}.")
        first_row = None if rows is None else int(_ranges(rows).min())
        grid = open_grid(Path(path).expanduser(), expect, sheet, text)
        header, columns = find_columns(grid, expect, first_row)
        table = cls(columns, rows, decimal or _decimal_mark(columns, grid), grid, header)
        above = {n: list(filter(None, map(tidy, grid.rows[n - 1]))) for n in range(1, header)}
        for number, cells in above.items():
            if cells:
                table.left_out[number] = f"above the column names ({quote(', '.join(cells))})"
        # Sorting a sheet can move its header into the middle.
        width = max(sum(bool(column.name) for column in columns), 2)
        full = [
            n for n, cells in above.items() if len(cells) >= width and any(map(is_number, cells))
        ]
        if rows is None and len(full) * width > 4:
            raise ValueError(
                f"There seem to be data in {name_rows(full)}, above the column names in row "
                f"{header}. Move the names to the top, or say which rows to read with 'rows'."
            )
        return table

    def place(self, name: str) -> int:
        """The position of the column that a name means."""
        return find_name(name, [column.name for column in self.columns])

    def select(self, used: Collection[int], missing: Missing = None, text: bool = False) -> None:
        """Empty the cells that hold codes, and keep only the rows that are observations."""
        if isinstance(missing, Mapping):
            codes = {self.place(str(name)): _listed(own) for name, own in missing.items()}
        else:
            codes = dict.fromkeys(range(len(self.columns)), _listed(missing))
        # A list for the whole table may have overlooked a code, unless it says there are none.
        if isinstance(missing, Mapping) or (missing is not None and not _listed(missing)):
            self.settled = list(codes)
        for i, own in codes.items():
            self.columns[i] = empty_codes(self.columns[i], own) if own else self.columns[i]
        self._choose_rows(list(used), text)
        self.left_out = dict(sorted(self.left_out.items()))
        if self.grid.separator:
            check_lengths(self.grid, self.header, self.columns)
        if self.grid.hidden and len(rows := np.intersect1d(self.columns[0].rows, self.grid.hidden)):
            self.notes.append(f"Rows hidden in the workbook were read too: {name_rows(rows)}.")

    def frame(
        self, used: Mapping[int, str], labels: Collection[int] = (), text: bool = False
    ) -> pd.DataFrame:
        """The `used` columns, which are given by position, under their new names."""
        data = {}
        for i, name in used.items():
            column, ask = replace(self.columns[i], name=name), i not in self.settled
            data[name] = (
                column.cells
                if text
                else convert(column, self.decimal, self.notes, i in labels, ask)
            )
        return pd.DataFrame(data, index=pd.Index(self.columns[0].rows, name="row"))

    def _choose_rows(self, used: list[int], text: bool) -> None:
        if self.grid.rows:
            self._leave_out(find_repeated_headers(self.columns), "a repeat of the column names")
        if not text:
            doubtful = self._leave_out_text()
            certain, summaries = find_summaries(self.columns, used)
            rows = self.columns[0].rows
            if self.rows is not None:
                certain &= ~np.isin(rows, _ranges(self.rows))  # a range's ends are observations
            elif (doubtful := doubtful | summaries).any():
                raise ValueError(self._question(doubtful, certain))
            self._leave_out(certain, "a total or a mean of the rows")
        if self.rows is not None:
            rows = self.columns[0].rows
            inside = np.any([(a <= rows) & (rows <= b) for a, b in _ranges(self.rows)], axis=0)
            self._leave_out(~inside, "outside the rows that were asked for")

    def _leave_out_text(self) -> np.ndarray:
        """Set units and notes aside. Return the rows that they, or a gap, cast doubt on."""
        lines, doubtful = find_text_lines(self.columns)
        if self.grid.rows:
            doubtful |= find_second_table(self.columns, lines)
        self._leave_out(lines, "units or a note, with no numbers")
        return doubtful[~lines]

    def _cells(self, place: int) -> list[str]:
        return [cell for column in self.columns if (cell := column.texts[column.codes[place]])]

    def _leave_out(self, which: np.ndarray, reason: str) -> None:
        if which.all():
            raise ValueError(f"There are no rows of data: every row is {reason}.")
        for n, place in enumerate(np.flatnonzero(which).tolist()):
            shown = f" ({quote(', '.join(self._cells(place)))})" if n < 100 else ""
            self.left_out[int(self.columns[0].rows[place])] = reason + shown
        self.columns = [column.keep(~which) for column in self.columns]

    def _question(self, doubtful: np.ndarray, certain: np.ndarray) -> str:
        rows = self.columns[0].rows
        shown = quote(", ".join(self._cells(int(doubtful.argmax()))))
        question = (
            f"There may be a total, a mean or a note in {name_rows(rows[doubtful])} ({shown})."
        )
        return (
            f"{question} If so, leave it out with {_as_options(rows, ~doubtful & ~certain)}. "
            f"If it is an observation, give {_as_options(rows, ~certain)}."
        )


def runs(chosen: np.ndarray) -> np.ndarray:
    """Where each run of chosen places starts and stops, as for a slice."""
    return np.flatnonzero(np.diff(np.r_[0, chosen, 0])).reshape(-1, 2)


def _as_options(rows: np.ndarray, chosen: np.ndarray) -> str:
    rows, chosen = np.sort(rows), chosen[np.argsort(rows)]  # a DataFrame may be in any order
    ranges = [(int(rows[start]), int(rows[stop - 1])) for start, stop in runs(chosen)]
    if not 0 < len(ranges) <= 30:
        return "the option 'rows'"
    spans = ",".join(f"{first}-{last}" for first, last in ranges)
    return f"rows={ranges[0] if len(ranges) == 1 else ranges} (--rows {spans})"


def _ranges(rows: Rows) -> np.ndarray:
    ranges = np.array(rows if isinstance(rows, list | tuple) else (), dtype=object, ndmin=2)
    whole = all(isinstance(end, int | np.integer) for end in ranges.flat)
    if ranges.shape[1:] != (2,) or not whole or (ranges[:, 0] > ranges[:, 1]).any():
        raise ValueError(
            "Give 'rows' as the first and last row of the observations, such as (2, 25), or as "
            f"several such pairs, not {rows!r}."
        )
    return ranges.astype(int)


def _listed(codes: Missing) -> Collection:
    return [] if codes is None else [codes] if np.isscalar(codes) else list(codes)  # type: ignore[arg-type]


def _decimal_mark(columns: list[Column], grid: Grid) -> str | None:
    """The mark that the file shows: one column's 12,5 settles another's 1,234."""
    if grid.separator is None:
        return None
    shown = {mark for c in columns if c.marks and c.holds_numbers for mark in c.marks}
    if len(shown) == 1:
        return shown.pop()
    commas = any("," in "".join(column.texts[column.numeric]) for column in columns)
    return "." if grid.separator == "," and not commas else None
