"""The one door through which rosters and field sheets come in."""

from collections.abc import Collection, Sequence
from itertools import islice
from os import PathLike

import pandas as pd

from .missing import Missing
from .names import name_key
from .table import Rows, Table


def read_table(
    path: str | PathLike[str],
    *,
    columns: Sequence[str] | None = None,
    labels: Collection[str] = (),
    missing: Missing = None,
    rows: Rows = None,
    text: bool = False,
    expect: Collection[str] = (),
    sheet: str | None = None,
    decimal: str | None = None,
) -> pd.DataFrame:
    """Read a table from a CSV, TSV or Excel file, however it was saved.

    Titles, notes and totals that add up are set aside. What cannot be read without guessing
    raises a ValueError that names the rows and the cure.

    Parameters
    ----------
    path
        The file.
    columns
        Read only these, under these names; the rest may be in any state. Letter case,
        accents, spaces and underscores need not match the file's.
    labels
        Columns that hold categories even where they look like numbers, such as plot codes.
    missing
        Codes for "not recorded", such as ``[-99, "lost"]``. A dictionary gives each column's
        own: ``{"depth": [-99], "catch": []}`` also says that a catch of 999 is real.
    rows
        The first and last row of the observations, as a spreadsheet numbers them: ``(2, 25)``.
        A list of such pairs skips the rows between them.
    text
        Keep every row below the header, and every cell as typed, less stray spaces: 007 stays
        "007" and an empty cell is "".
    expect
        Names that the header may hold, which help to find it under a title or among sheets.
    sheet
        The sheet of a workbook, if more than one could hold the table.
    decimal
        "." or ",": the decimal mark, for a file in which 1,234 could be read either way.

    Returns
    -------
    pandas.DataFrame
        Indexed by the row numbers that a spreadsheet shows. ``attrs["left_out"]`` maps the
        rows that were set aside (up to 1,000) to the reason, and ``attrs["notes"]`` says how
        cells were read.
    """
    table = Table.open(
        path, [*expect, *(columns or ())], rows=rows, sheet=sheet, decimal=decimal, text=text
    )
    if columns is not None:
        used = {table.place(name): name for name in columns}
    else:
        names = [column.name for column in table.columns]
        for name in {name_key(name) for name in expect} & set(map(name_key, names)):
            table.place(name)  # two columns of an expected name cannot both be meant
        used = {
            i: name if name and name not in names[:i] else f"{name} (column {i + 1})".strip()
            for i, name in enumerate(names)
        }
    table.select(used, missing, text)
    data = table.frame(used, [table.place(name) for name in labels], text)
    if columns is None:
        data = data.loc[:, [bool(c.name) or (c.texts != "").any() for c in table.columns]]
    # pandas copies attrs at every step, so they must stay small.
    data.attrs = {"left_out": dict(islice(table.left_out.items(), 1000)), "notes": table.notes}
    return data
