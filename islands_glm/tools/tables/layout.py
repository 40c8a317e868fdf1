"""Find the table within a sheet: its header, its rows, and what merely stands around it."""

import re
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, field
from statistics import median_low

import numpy as np

from islands_glm.messages import name_rows, quote

from .files import SEPARATORS, TOP_ROWS, Grid, check_size, count_expected
from .names import name_key
from .summaries import find_summaries
from .values import MISSING, Column, is_number, tidy

REMARK = re.compile(r"(#+ |//|```|\*+ ?\w|(notes?|source|key|legend|n\.?b\.?) ?:).*", re.IGNORECASE)


@dataclass
class Layout:
    """The columns of a table, and an account of the rows that are not part of it."""

    columns: list[Column]
    left_out: dict[int, str] = field(default_factory=dict)


def find_table(grid: Grid, expect: Collection[str], text: bool) -> Layout:
    """Separate a grid's observations from its title, units, totals and notes."""
    numbers = [n for n, row in enumerate(grid.rows, start=1) if "".join(row).strip().strip("\x1a")]
    if not numbers:
        raise ValueError("The file is empty. Save or export the table again.")
    rows = [grid.rows[n - 1] for n in numbers]
    place = _find_header([[tidy(cell) for cell in row] for row in rows[:TOP_ROWS]], expect)
    header = [tidy(cell) for cell in rows[place]]
    names = list(filter(None, header))
    if len(names) == 1 and count_expected(re.split("[,;|]", names[0]), expect) > 1:
        raise ValueError(
            f"The whole of row {numbers[place]} is in one cell ({quote(names[0])}). Split the "
            "cells with your spreadsheet's Text to Columns, and save the table again."
        )
    layout = Layout([])

    def leave_out(number: int, reason: str) -> None:
        cells = ", ".join(filter(None, map(tidy, grid.rows[number - 1])))
        layout.left_out[int(number)] = f"{reason} ({quote(cells)})"

    for number in numbers[:place]:
        leave_out(number, "above the column names")
    body, row_numbers = rows[place + 1 :], np.array(numbers[place + 1 :], dtype=int)
    if body:
        width = max(len(header), max(map(len, body)))
        check_size(len(body), width)
        columns = [
            Column.of(name, row_numbers, [row[i] if i < len(row) else "" for row in body])
            for i, name in enumerate(header + [""] * (width - len(header)))
        ]
        keep = np.ones(len(body), dtype=bool)
        for reason, found in _find_asides(columns, text).items():
            for number in row_numbers[found & keep]:
                leave_out(number, reason)
            keep &= ~found
        if keep.any():
            found = find_summaries([column.keep(keep) for column in columns], text)
            for number in row_numbers[keep][found]:
                leave_out(number, "a total or other summary of the rows")
            keep[keep] = ~found
    if not body or not keep.any():
        raise ValueError(f"There are no rows of data below the names in row {numbers[place]}.")
    layout.columns = [column.keep(keep) for column in columns]
    if grid.separator:
        lengths = np.array([len(row) for row in body])[keep]
        _check_lengths(layout.columns, lengths, len(header), grid.separator)
    return layout


def _find_header(top: list[list[str]], expect: Collection[str]) -> int:
    filled = [sum(map(bool, row)) for row in top]
    found = [count_expected(row, expect) for row in top]
    if any(found):
        return max(range(len(top)), key=lambda i: (found[i], filled[i]))
    # With no names to go by, it is the wordiest row down to the first one of full width.
    usual = max(median_low(filled), median_low(filled[len(filled) // 2 :]))
    first_full = next(i for i, count in enumerate(filled) if count >= usual)
    words = [sum(bool(cell) and not is_number(cell) for cell in row) for row in top]
    place = max(range(first_full + 1), key=lambda i: (2 * filled[i] >= usual, words[i], filled[i]))
    numbers = [cell for cell in top[place] if is_number(cell)]
    if numbers and not all(re.fullmatch(r"(19|20)\d\d", cell) for cell in numbers):
        raise ValueError(
            f"The table starts with data ({quote(', '.join(top[place]))}), not with column "
            "names. Add a row of names above it."
        )
    return place


def _find_asides(columns: list[Column], text: bool) -> dict[str, np.ndarray]:
    """Rows among the data that are not data, by the reason for leaving them out."""
    rows = columns[0].rows
    filled = sum((column.texts != "")[column.codes].astype(int) for column in columns)
    numeric = [column for column in columns if column.share(column.numeric) >= 0.5]
    no_number = np.ones(len(rows), dtype=bool)
    wordy = ~no_number
    for column in numeric:
        no_number &= ~column.numeric[column.codes]
        wordy |= ~(column.numeric | column.words(MISSING))[column.codes]

    repeated = np.ones(len(rows), dtype=bool)
    for column in columns:
        if column.name and repeated.any():
            cells = column.cells[repeated]
            same = {cell: name_key(cell) == name_key(column.name) for cell in set(cells)}
            repeated[repeated] = [same[cell] for cell in cells]

    units = np.zeros(len(rows), dtype=bool)
    if no_number[0] and not text and len(rows) > 2:
        says_something = any(not MISSING.fullmatch(c.texts[c.codes[0]]) for c in numeric)
        is_usual_label = any(
            (c.codes == c.codes[0]).sum() > 1 and c.texts[c.codes[0]] for c in columns
        )
        units[0] = says_something and not is_usual_label

    first = next((column for column in columns if (column.texts != "").any()), columns[0])
    sparse = filled < np.median(filled)
    remarks = first.words(REMARK)[first.codes] & (sparse | wordy)
    if text:
        # A lone cell in a list of names may be a name, unless it is set apart and is a sentence.
        sentence = first.words(re.compile(r"(\S+ ){3,}.*"))[first.codes]
        loose = (filled == 1) & sparse & sentence & (np.diff(rows, prepend=rows[0]) > 1)
    else:
        set_apart = np.logical_or.accumulate(np.diff(rows, prepend=rows[0]) > 1)
        loose = no_number & sparse & ((filled == 1) | (set_apart & bool(numeric)))
    # A row typed with another separator is data gone wrong, not a remark.
    packed = first.words(re.compile(r"\S+[;,]\S+"))[first.codes]
    loose, units = loose & ~packed, units & ~packed
    below = np.logical_and.accumulate((loose | remarks)[::-1])[::-1]
    return {
        "a repeat of the column names": repeated,
        "units or descriptions, with no numbers": units,
        "a note, not an observation": remarks | below,
    }


def _check_lengths(columns: list[Column], lengths: np.ndarray, names: int, separator: str) -> None:
    """A separator too many or too few moves values into the wrong columns."""
    usual = max(names, Counter(lengths[:TOP_ROWS].tolist()).most_common(1)[0][0])
    long = np.zeros(len(lengths), dtype=bool)
    for column in columns[names:]:
        long |= column.cells != ""
    # A spare value can hide in a last column that is usually empty.
    last = columns[usual - 1].cells != ""
    long |= (lengths > usual) & last & (last.mean() < 0.5)
    short = np.zeros(len(lengths), dtype=bool)
    for place, column in enumerate(columns[:names]):
        if column.numeric[column.codes].mean() > 0.5:
            short |= lengths <= place
    marks = SEPARATORS.get(separator, "separators")
    if long.any():
        raise ValueError(
            f"There are more values than column names in {name_rows(columns[0].rows[long])}. "
            f"Name every column, and put quotation marks around any value with {marks} in it"
            + (", such as a number with a decimal comma." if separator == "," else ".")
        )
    if short.any():
        raise ValueError(
            f"There are fewer values than column names in {name_rows(columns[0].rows[short])}, "
            f"so it is not clear which is missing. Keep the {marks} on each side of an empty cell."
        )
