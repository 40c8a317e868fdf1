"""Open a text file or a workbook as rows of cells."""

import csv
import io
import re
import zipfile
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import datetime, time
from itertools import islice
from pathlib import Path
from xml.etree import ElementTree

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetVisibleEnum

from islands_glm.messages import listing, quote

from .names import find_name, name_key
from .numerals import is_number

MAX_ROWS = 2_000_000
MAX_CELLS = 30_000_000
MAX_MEGABYTES = 200
# The header is looked for among this many rows.
TOP_ROWS = 200

SEPARATORS = {"\t": "tabs", ";": "semicolons", "|": "bars", ",": "commas", " ": "spaces"}
# One mark with three digits after it may be a decimal mark or may set off the thousands.
AMBIGUOUS = re.compile(r"-?[1-9]\d{0,2}\.\d{3}")
WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


@dataclass
class Grid:
    """Every cell of a file or sheet as text; ``rows[0]`` is the spreadsheet's row 1."""

    rows: Sequence[Sequence[str]]
    separator: str | None = None
    sheet: str | None = None
    hidden: Sequence[int] = ()


def open_grid(path: Path, expect: Collection[str], sheet: str | None, text: bool) -> Grid:
    """The cells of a file, which is taken for what it holds, whatever its name ends in."""
    if not path.is_file():
        raise ValueError(f"There is no file '{path}'. Check the name and the folder.")
    if path.stat().st_size > MAX_MEGABYTES * 1e6:
        raise ValueError(
            f"{path.name} is over the limit of {MAX_MEGABYTES} MB. "
            "Save only the columns and rows that you need."
        )
    content = path.read_bytes()
    if not content:
        return Grid([])
    if content.startswith(WORKBOOK_SIGNATURES):
        try:
            return _open_workbook(content, expect, sheet, text)
        except CalamineError as error:
            raise ValueError(
                f"{path.name} cannot be opened as a workbook ({error}). "
                "Save it again as xlsx or CSV, without a password."
            ) from None
    if sheet is not None:
        raise ValueError(f"{path.name} is a text file, so it has no sheet {quote(sheet)}.")
    from bs4.dammit import UnicodeDammit  # slow to load

    decoded = UnicodeDammit(content, user_encodings=["utf-8", "windows-1252"]).unicode_markup or ""
    if len(re.findall("[\0-\x08]", decoded[:2000])) > min(len(decoded), 2000) / 50 + 1 or re.match(
        r"\s*(%PDF|<[!?a-z]|\[?\s*{)", decoded
    ):
        raise ValueError(f"{path.name} does not hold a table. Save it as xlsx or 'CSV UTF-8'.")
    return _split_text(decoded.replace("\0", ""), expect)


def count_expected(row: Sequence[str], expect: Collection[str]) -> int:
    """How many of the expected column names stand in a row."""
    return len({name_key(cell) for cell in row} & {name_key(name) for name in expect} - {""})


def check_size(rows: int, columns: int) -> None:
    """Refuse a table that is past the limits, before any slow work is done on it."""
    if rows > MAX_ROWS + TOP_ROWS or rows * columns > MAX_CELLS:
        raise ValueError(
            f"The table has {rows:,} rows of {columns:,} columns; the limits are {MAX_ROWS:,} "
            f"rows and {MAX_CELLS:,} cells. Keep only the columns you need, or sample the rows."
        )


def _split_text(content: str, expect: Collection[str]) -> Grid:
    stream = io.StringIO(content, newline=None)
    declared = re.match(r'"?sep=(.)', stream.readline(), re.IGNORECASE)
    start = stream.tell() if declared else 0
    stream.seek(start)
    top = list(islice(stream, TOP_ROWS))
    stream.seek(start)
    rows: list[tuple[str, ...]] = []
    try:
        separator = declared[1] if declared else _choose_separator(top, expect)
        lines = max(content.count("\n"), content.count("\r"))
        check_size(lines, content.count(separator) // max(lines, 1) + 1)
        reader = csv.reader(stream, delimiter=separator, skipinitialspace=True)
        rows.extend(map(tuple, reader))  # a million lists would keep the garbage collector busy
    except csv.Error:
        raise _open_quote(len(rows) + 1) from None
    if reader.line_num > len(rows):
        _check_quotes(rows, separator)
    return Grid(rows, separator)


def _choose_separator(lines: list[str], expect: Collection[str]) -> str:
    """The separator that reveals the expected names, or else cuts the rows most evenly."""

    def merit(separator: str) -> tuple[int, bool, float]:
        rows = [r for r in csv.reader(lines, delimiter=separator, skipinitialspace=True) if r]
        found = max((count_expected(row, expect) for row in rows), default=0)
        widths = Counter(len(row) for row in rows if len(row) > 1)
        if not widths or separator == " ":
            # Spaces must earn their place with names: they also stand inside values.
            return found, False, 0.5 * (separator == ",")
        width, evenly = widths.most_common(1)[0]
        first = next(row for row in rows if len(row) == width)
        return found, evenly > len(rows) / 3 and not any(map(is_number, first)), evenly

    return max(SEPARATORS, key=merit)


def _open_quote(row: int) -> ValueError:
    return ValueError(
        f'A quotation mark (") opens in row {row} and swallows the rows below it. '
        "Close it or delete it; if it is a ditto mark, write the value out."
    )


def _check_quotes(rows: list[tuple[str, ...]], separator: str) -> None:
    """A cell may hold line breaks, but not whole rows of the table."""
    width = Counter(map(len, rows[:TOP_ROWS])).most_common(1)[0][0]
    for number, row in enumerate(rows, start=1):
        for cell in row:
            if "\n" in cell and cell.count(separator) >= width - 1:
                below = cell.split("\n")[1:]
                if any(line.count(separator) >= width - 1 for line in below) or (
                    cell.startswith(("\n", separator))
                ):
                    raise _open_quote(number)


def _open_workbook(content: bytes, expect: Collection[str], name: str | None, text: bool) -> Grid:
    book = CalamineWorkbook.from_filelike(io.BytesIO(content))
    if name is not None:
        names = [book.sheet_names[find_name(str(name), book.sheet_names, "sheet")]]
    else:
        names = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
    # OpenDocument files name their type first, and the library cannot give their merged cells.
    merges = b"opendocument" not in content[:100]
    sheets = [book.get_sheet_by_name(n, load_merged_cells=merges) for n in names]
    sheet = _choose_sheet(sheets, expect)
    last_row, last_column = sheet.end or (0, 0)
    check_size(last_row + 1, last_column + 1)
    cells = sheet.to_python(skip_empty_area=False, preserve_errors=True)
    rows = [[_as_text(cell, text) for cell in row] for row in cells]
    # A label merged down several rows belongs to each. A merged count does not.
    for (top, left), (bottom, _) in sheet.merged_cell_ranges if merges else ():
        if top <= last_row and left <= last_column and isinstance(cells[top][left], str):
            for row in rows[top + 1 : bottom + 1]:
                row[left] = rows[top][left]
    return Grid(rows, sheet=sheet.name, hidden=_hidden_rows(content, sheet.name))


def _hidden_rows(content: bytes, sheet: str) -> list[int]:
    """The rows of an xlsx sheet that are hidden or filtered out, which calamine does not tell."""
    if not content.startswith(b"PK"):
        return []
    with zipfile.ZipFile(io.BytesIO(content)) as book:
        if "xl/workbook.xml" not in book.namelist():
            return []
        sheets = ElementTree.fromstring(book.read("xl/workbook.xml")).iterfind(".//{*}sheet")
        entry = next(each for each in sheets if each.get("name") == sheet)
        link = next(value for key, value in entry.items() if key.endswith("}id"))
        links = ElementTree.fromstring(book.read("xl/_rels/workbook.xml.rels"))
        target = next(each.attrib["Target"] for each in links if each.get("Id") == link)
        cells = book.read(target[1:] if target.startswith("/") else f"xl/{target}")
    hidden = rb'<(?:\w+:)?row(?=[^>]* hidden="(?:1|true)")[^>]* r="(\d+)"'
    return [int(number) for number in re.findall(hidden, cells)]


def _choose_sheet(sheets: list[CalamineSheet], expect: Collection[str]) -> CalamineSheet:
    def merit(sheet: CalamineSheet) -> tuple[int, bool, bool]:
        top = ([str(cell) for cell in row] for row in sheet.to_python(nrows=TOP_ROWS))
        found = max((count_expected(row, expect) for row in top), default=0)
        return found, sheet.height > 1 and sheet.width > 1, sheet.height > 0

    merits = [merit(sheet) for sheet in sheets]
    best = [sheet for sheet, own in zip(sheets, merits, strict=True) if own == max(merits)]
    if len(best) > 1 and best[0].height:
        raise ValueError(
            f"The table could be on any of the sheets {listing(quote(s.name) for s in best)}. "
            "Name one with the option 'sheet', or keep a single table in the workbook."
        )
    return best[0]


def _as_text(cell: object, as_typed: bool) -> str:
    if isinstance(cell, float):
        if cell.is_integer():
            return str(int(cell))
        # The workbook knows that 1.234 is not a thousand; a fourth decimal keeps that knowledge.
        return repr(cell) + "0" * bool(not as_typed and AMBIGUOUS.fullmatch(repr(cell)))
    if isinstance(cell, datetime) and cell.time() == time():
        return str(cell.date())
    return str(getattr(cell, "value", cell))  # an error cell's value is its text: #DIV/0!
