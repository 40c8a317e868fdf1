"""Find the table within a sheet: its header, its columns, and the lines of text around it."""

import re
from collections import Counter
from collections.abc import Collection
from itertools import zip_longest
from statistics import median_low

import numpy as np

from islands_glm.messages import name_rows, quote

from .cells import Column, tidy
from .files import SEPARATORS, TOP_ROWS, Grid, check_size, count_expected
from .names import name_key
from .numerals import is_number
from .summaries import PHRASE

REMARK = re.compile(r"(#+ |//|```|\*|(notes?|source|key|legend|n\.?b\.?) ?:).*", re.IGNORECASE)
UNIT = re.compile(
    r"[(\[].*[)\]]|[%°].?|([kcmµ]?[mgl]|h|ha|s|min|hours|days|years|count|number|no\.)[²³23]?(/.+)?"
)


def find_columns(
    grid: Grid, expect: Collection[str], first_row: int | None
) -> tuple[int, list[Column]]:
    """The header's row number, and the columns below it, without the empty rows."""
    numbers = [n for n, row in enumerate(grid.rows, start=1) if "".join(row).strip().strip("\x1a")]
    if not numbers:
        raise ValueError("The file is empty. Save or export the table again.")
    top = [[tidy(cell) for cell in grid.rows[n - 1]] for n in numbers[:TOP_ROWS]]
    place = _find_header(top, expect)
    if first_row is not None:
        # A sheet may hold several tables, and the rows that were asked for have their own header.
        above = int(np.searchsorted(numbers, first_row)) - 1
        if above < place:
            raise ValueError(
                f"The column names are in row {numbers[place]}, so 'rows' must start below it. "
                "Give the row numbers that a spreadsheet shows."
            )
        nearest = count_expected(grid.rows[numbers[above] - 1], expect)
        if nearest >= max(count_expected(top[place], expect), 1) or (
            numbers[above] - numbers[above - 1] > 1 and _heads(grid, numbers[above], first_row)
        ):
            place = above
    header = [tidy(cell) for cell in grid.rows[numbers[place] - 1]]
    names = list(filter(None, header))
    if len(names) == 1 and count_expected(re.split("[,;|]", names[0]), expect) > 1:
        raise ValueError(
            f"The whole of row {numbers[place]} is in one cell ({quote(names[0])}). Split the "
            "cells with your spreadsheet's Text to Columns, and save the table again."
        )
    body = [grid.rows[n - 1] for n in numbers[place + 1 :]]
    if not body:
        raise ValueError(f"There are no rows of data below the names in row {numbers[place]}.")
    check_size(len(body), width := max(len(header), *set(map(len, body))))
    padded = [row if len(row) == width else [*row, *[""] * (width - len(row))] for row in body]
    cells = np.array(padded, dtype=object)
    rows = np.array(numbers[place + 1 :])
    named = zip_longest(header, cells.T, fillvalue="")
    return numbers[place], [Column.of(name, rows, np.asarray(texts)) for name, texts in named]


def _heads(grid: Grid, number: int, first_row: int) -> bool:
    """Whether a row is words alone, over a row with numbers and no more cells."""
    above, below = (list(filter(None, row)) for row in grid.rows[number - 1 : number + 1])
    words_over_numbers = not any(map(is_number, above)) and any(map(is_number, below))
    return number + 1 == first_row and words_over_numbers and len(above) >= len(below) > 1


def _find_header(top: list[list[str]], expect: Collection[str]) -> int:
    filled = [sum(map(bool, row)) for row in top]
    found = [count_expected(row, expect) for row in top]
    usual = max(median_low(filled), median_low(filled[len(filled) // 2 :]))
    if any(found):
        return max(range(len(top)), key=lambda i: (found[i], min(filled[i], usual)))
    # With no names to go by, it is the wordiest row down to the first one of full width.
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


def find_repeated_headers(columns: list[Column]) -> np.ndarray:
    """Which rows spell out every column's name."""
    found = np.full(len(columns[0].rows), any(column.name for column in columns))
    for column in columns:
        if column.name and found.any():
            codes, key = np.unique(column.codes[found]), name_key(column.name)
            found &= np.isin(column.codes, [c for c in codes if name_key(column.texts[c]) == key])
    return found


def find_text_lines(columns: list[Column]) -> tuple[np.ndarray, np.ndarray]:
    """Which rows are units or notes, with no number at all; and which are remarks with numbers."""
    counted = np.any([column.numeric[column.codes] for column in columns], axis=0)
    lines, remarks = np.zeros((2, len(counted)), dtype=bool)
    if not counted.any():
        return lines, remarks
    filled = np.column_stack([(column.texts != "")[column.codes] for column in columns])
    cells, lead = filled.sum(axis=1), filled.argmax(axis=1)
    for i in np.unique(lead[~counted | (lead == lead.min())]):
        column, words = columns[i], ~columns[i].numeric
        spaces = np.zeros(len(words), dtype=int)
        spaces[words] = [text.count(" ") for text in column.texts[words]]
        spaces = spaces[column.codes]
        marked = column.words(REMARK)[column.codes] & (lead == i)
        marked &= marked[counted].mean() < 0.5  # ids may all start with #
        # An id with no values is an observation that was missed. A note is wordier.
        wordy = (lead == i) & (spaces > spaces[counted & ~marked].max())
        lines |= ~counted & (marked | (wordy & (cells == 1) & (np.median(cells) > 1)))
        remarks |= counted & marked & wordy & ((spaces > 1) | (cells < np.median(cells)))
    if not counted[0]:
        top = [c.texts[c.codes[0]] for c in columns]
        units = [UNIT.fullmatch(t) for t, c in zip(top, columns, strict=True) if c.holds_numbers]
        lines[0] |= any(units) or set(top) == {"", "-"}
    return lines, remarks


def find_second_table(columns: list[Column], lines: np.ndarray) -> np.ndarray:
    """Rows at the foot under a heading such as "Totals", or set apart and without their ids."""
    filled = np.column_stack([(column.texts != "")[column.codes] for column in columns])
    counted = np.any([column.numeric[column.codes] for column in columns], axis=0)
    phrase = np.any([column.words(PHRASE)[column.codes] for column in columns], axis=0)
    heading = phrase & ~counted & (filled.sum(axis=1) == 1)
    apart = np.r_[False, np.diff(columns[0].rows) > 1]
    start = max(np.flatnonzero(apart | lines | heading), default=0)
    named = filled[:, filled.any(axis=0).argmax()]
    below = counted & (np.arange(len(lines)) >= start)
    unnamed = named[:start].all() and not named[below].any()
    return below & bool(counted[:start].sum() > below.sum() and (heading[start] or unnamed))


def check_lengths(grid: Grid, header: int, columns: list[Column]) -> None:
    """A separator too many or too few moves values into the wrong columns."""
    rows, names = columns[0].rows, len(grid.rows[header - 1])
    lengths = np.fromiter(map(len, grid.rows), dtype=int)[rows - 1]
    if (lengths == names).all():
        return
    usual = max(names, Counter(lengths[:TOP_ROWS].tolist()).most_common(1)[0][0])
    # A spare value can hide in a last column that is usually empty.
    last = columns[usual - 1].cells != ""
    long = (lengths > usual) & last & (last.mean() < 0.5)
    for column in columns[names:]:
        long |= column.cells != ""
    counts = [i for i, c in enumerate(columns[:names]) if c.numeric[c.codes].mean() > 0.5]
    marks = SEPARATORS.get(str(grid.separator), "separators")
    cure = "If the row is no part of the table, delete it or leave it out with 'rows'."
    if long.any():
        raise ValueError(
            f"There are more values than column names in {name_rows(rows[long])}. Name every "
            f"column, and put quotation marks around any value with {marks} in it. {cure}"
        )
    # A lone cell with no digit in it has no value to misplace.
    worded = columns[0].words(re.compile(r"\D*|" + REMARK.pattern, re.I))[columns[0].codes]
    if (short := (lengths <= max(counts, default=-1)) & ~(worded & (lengths == 1))).any():
        raise ValueError(
            f"There are fewer values than column names in {name_rows(rows[short])}, so it is not "
            f"clear which is missing. Keep the {marks} on each side of an empty cell. {cure}"
        )
