"""The one door through which rosters and field sheets come in."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path

import pandas as pd

from .files import SEPARATORS, open_grid
from .layout import find_table
from .names import find_name, name_key
from .values import Column, convert


def read_table(
    path: str | PathLike[str],
    *,
    columns: Sequence[str] | None = None,
    labels: Collection[str] = (),
    text: bool = False,
    expect: Collection[str] = (),
    sheet: str | None = None,
    decimal: str | None = None,
) -> pd.DataFrame:
    """Read a table from a CSV, TSV or Excel file, however it was saved.

    Titles, units, totals and notes are set aside. What cannot be read without guessing
    raises a ValueError that names the column, the rows and the cure.

    Parameters
    ----------
    path
        The file.
    columns
        Read only these, under these names; the rest may be in any state. Letter case,
        accents, spaces and underscores need not match the file's.
    labels
        Columns that hold categories even where they look like numbers, such as plot codes.
    text
        Keep every cell as typed, less stray spaces: 007 stays "007" and an empty cell is "".
    expect
        Names that the header may hold, which help to find it under a title or among sheets.
    sheet
        The sheet of a workbook, if more than one could hold the table.
    decimal
        "." or ",": the decimal mark, for a file in which 1,234 could be read either way.

    Returns
    -------
    pandas.DataFrame
        Indexed by the row numbers that a spreadsheet shows. ``attrs["left_out"]`` maps each
        row that was set aside to the reason, and ``attrs["notes"]`` says how cells were read.
    """
    table = Table.open(path, [*expect, *(columns or ())], sheet, decimal, text)
    if columns is not None:
        return table.frame([table.column(name) for name in columns], labels, text)
    names = [column.name for column in table.columns]
    for name in {name_key(name) for name in expect} & set(map(name_key, names)):
        table.column(name)  # two columns of an expected name cannot both be meant
    chosen = [
        column
        if column.name and column.name not in names[:place]
        else replace(column, name=f"{column.name} (column {place + 1})".strip())
        for place, column in enumerate(table.columns)
        if column.name or (column.texts != "").any()
    ]
    return table.frame(chosen, labels, text)


@dataclass
class Table:
    """A table that has been found in a file, but whose cells are still text."""

    columns: list[Column]
    left_out: dict[int, str]
    form: str
    sheet: str | None
    decimal: str | None

    @classmethod
    def open(
        cls,
        path: str | PathLike[str],
        expect: Collection[str],
        sheet: str | None = None,
        decimal: str | None = None,
        text: bool = False,
    ) -> "Table":
        """Find the table in a file."""
        if decimal not in (None, ".", ","):
            raise ValueError(f"The decimal mark is '.' or ',', not {decimal!r}.")
        grid = open_grid(Path(path).expanduser(), expect, sheet, text)
        layout = find_table(grid, expect, text)
        if grid.separator is None:
            return cls(layout.columns, layout.left_out, "a workbook", grid.sheet, decimal)
        # One column's 12,5 shows what another's 1,234 means.
        shown = {m for c in layout.columns if c.share(c.numeric) == 1 for m in c.marks()}
        if decimal is None and len(shown) == 1:
            decimal = shown.pop()
        elif decimal is None and not shown and grid.separator == ",":
            commas = any("," in t for c in layout.columns for t in c.texts[c.numeric])
            decimal = None if commas else "."
        form = f"text separated by {SEPARATORS.get(grid.separator, repr(grid.separator))}"
        return cls(layout.columns, layout.left_out, form, None, decimal)

    def column(self, name: str) -> Column:
        """The column that a name means, under that name."""
        found = self.columns[find_name(name, [column.name for column in self.columns])]
        return replace(found, name=name)

    def frame(
        self, columns: list[Column], labels: Collection[str] = (), text: bool = False
    ) -> pd.DataFrame:
        """Turn columns of the table into a DataFrame."""
        notes: list[str] = []
        labels = {name_key(self.column(name).name) for name in labels}
        frame = pd.DataFrame(
            {
                column.name: column.cells
                if text
                else convert(column, self.decimal, notes, name_key(column.name) in labels)
                for column in columns
            },
            index=pd.Index(self.columns[0].rows, name="row"),
        )
        frame.attrs = {"left_out": dict(sorted(self.left_out.items())), "notes": notes}
        return frame
