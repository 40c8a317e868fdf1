"""Decide whether a column holds numbers or labels, and refuse to guess when it is unclear."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import NoReturn

import numpy as np
import pandas as pd

from islands_glm.messages import name_rows, quote

from .names import name_key

# One mark with three digits after it may be a decimal mark or may set off the thousands.
AMBIGUOUS = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}%?")
MISSING = re.compile(r"|na|n/a|n\.a\.?|#n/a|<na>|nan|null|missing|\.", re.IGNORECASE)
ERROR_CELL = re.compile(r"#(DIV/0|VALUE|REF|NAME|NUM|NULL|SPILL|CALC)[!?]|#{3,}|Err:\d+")
DITTO = re.compile(r"\"+|''|[“”〃]|ditto", re.IGNORECASE)
# A number with something around it, as in "12 g", "<5", "$3" or "(4.5)"; not "2nd" or "0-5".
DRESSED_NUMBER = re.compile(
    r"(ca?\. ?|[<>~≈≤≥$€£('=\"] ?)*[+-]?\d+([.,]\d{3})*([.,]\d+)?"
    r"(?!st$|nd$|rd$|th$)( ?[^\d\s]{1,8}| ?[kc]?m[23])?"
)
# Codes for "not measured", and how many times the spread of the rest they must lie beyond it.
MISSING_CODES = {-9999: 3, -999: 3, -99: 10, 999: 20, 9999: 20}

_INVISIBLE = re.compile(r"\x1b\[[\d;]*m|[\x00-\x08\x0e-\x1f\x7f\xad\u200b\u200e\u200f\u2060\ufeff]")
_PLAIN = re.compile(r"-?\d+(\.\d+)?")
_NUMBER = {
    mark: re.compile(
        rf"[+-]?((\d+|[1-9]\d{{0,2}}([{other} ']\d{{3}})+)([{mark}]\d*)?|[{mark}]\d+)"
        r"([eE][+-]?\d{1,2})?( ?%)?"
    )
    for mark, other in (".,", ",.")
}
_SIGNS = str.maketrans("−–’", "--'")


def tidy(cell: str) -> str:
    """A cell without stray spaces or invisible characters, with accents in one form."""
    if not (cell.isascii() and cell.isprintable()):
        cell = unicodedata.normalize("NFC", _INVISIBLE.sub("", cell))
    return " ".join(cell.split())


def readings(cell: str) -> tuple[float, float]:
    """A cell's value if the decimal mark is a point, and if it is a comma; NaN for none."""
    if _PLAIN.fullmatch(cell) and cell[-4:-3] != ".":
        return float(cell), np.nan if "." in cell else float(cell)
    cell = unicodedata.normalize("NFKC", cell) if "²" not in cell else cell
    cell = cell.translate(_SIGNS)
    point, comma = (
        float(re.sub(f"[{other} '%]", "", cell).replace(mark, "."))
        if _NUMBER[mark].fullmatch(cell)
        else np.nan
        for mark, other in (".,", ",.")
    )
    return point, comma


def is_number(cell: str) -> bool:
    """Whether a cell can be read as a number under either decimal mark."""
    return not np.isnan(readings(cell.strip())).all()


@dataclass(frozen=True)
class Column:
    """A column's cells, with each distinct text examined once."""

    name: str
    rows: np.ndarray  # each cell's row number
    codes: np.ndarray  # each cell's place in the three arrays below
    texts: np.ndarray
    point: np.ndarray
    comma: np.ndarray

    @classmethod
    def of(cls, name: str, rows: np.ndarray, cells: Iterable[str]) -> "Column":
        """Examine a column of text."""
        codes, distinct = pd.factorize(np.array(cells, dtype=object))
        texts = np.array([tidy(cell) for cell in distinct], dtype=object)
        point, comma = np.array([readings(text) for text in texts]).reshape(-1, 2).T
        return cls(name, rows, codes, texts, point, comma)

    def keep(self, chosen: np.ndarray) -> "Column":
        """The same column with only the chosen cells."""
        codes, used = pd.factorize(self.codes[chosen])
        parts = {part: getattr(self, part)[used] for part in ("texts", "point", "comma")}
        return replace(self, rows=self.rows[chosen], codes=codes, **parts)

    @property
    def cells(self) -> np.ndarray:
        """The text of every cell."""
        return self.texts[self.codes]

    @property
    def numeric(self) -> np.ndarray:
        """Which texts are numbers."""
        return ~(np.isnan(self.point) & np.isnan(self.comma))

    def words(self, pattern: re.Pattern[str]) -> np.ndarray:
        """Which texts are not numbers and match a pattern."""
        found = ~self.numeric
        found[found] = [bool(pattern.fullmatch(text)) for text in self.texts[found]]
        return found

    def share(self, which: np.ndarray) -> float:
        """The share of the cells with a value whose text is among `which`."""
        return which[self.codes].sum() / max((~self.words(MISSING))[self.codes].sum(), 1)

    def marks(self) -> set[str]:
        """The decimal marks that some cell can only be read with."""
        only = {".": np.isnan(self.comma), ",": np.isnan(self.point)}
        return {mark for mark in only if (only[mark] & self.numeric).any()}

    def where(self, which: np.ndarray) -> str:
        """``'lost' in row 7``, for a message."""
        cells = which[self.codes]
        first, *others = pd.unique(self.cells[cells])
        return f"{quote(first)}{' and the like' * bool(others)} in {name_rows(self.rows[cells])}"

    def refuse(self, which: np.ndarray, why: str) -> NoReturn:
        """Stop, naming the column, the cells at fault and the cure."""
        raise ValueError(f"Column {quote(self.name)} has {self.where(which)}{why}")


def convert(column: Column, mark: str | None, notes: list[str], labels: bool = False) -> np.ndarray:
    """A column as numbers or as labels. `mark` settles values such as 1,234, if it is known."""
    if (errors := column.words(ERROR_CELL)).any():
        column.refuse(errors, ", a spreadsheet error. Mend the formula, or empty the cell.")
    if (dittos := column.words(DITTO)).any():
        column.refuse(dittos, ", a ditto mark. Write the value out in every row.")
    if labels:
        return _as_labels(column, notes)
    numbers, words = column.numeric.sum(), (~column.numeric & ~column.words(MISSING)).sum()
    if numbers >= words or column.share(column.numeric) >= 0.2:
        return _as_numbers(column, mark, notes)
    if column.share(dressed := column.words(DRESSED_NUMBER)) > 0.5:
        column.refuse(
            dressed, f": numbers with text attached. Leave only the number. {_or_labels(column)}"
        )
    return _as_labels(column, notes)


def _or_labels(column: Column) -> str:
    return (
        f"If the column holds categories, write C({column.name}) in a report's formula "
        "or list it under read_table's 'labels'."
    )


def _as_numbers(column: Column, mark: str | None, notes: list[str]) -> np.ndarray:
    if (stray := ~column.numeric & ~column.words(MISSING)).any():
        column.refuse(
            stray,
            ", where a number should be. Write a plain number (0 for none seen), or leave "
            f"the cell empty if nothing was recorded. {_or_labels(column)}",
        )
    values = column.comma if _decimal_mark(column, mark) == "," else column.point
    percent = np.array([text.endswith("%") for text in column.texts], dtype=bool)
    if percent.any():
        if (bare := column.numeric & ~percent & (values != 0)).any():
            column.refuse(bare, ", but percentages elsewhere. Write them all the same way.")
        notes.append(f"{quote(column.name)} is in percentage points: 25% was read as 25.")
    for code, distance in MISSING_CODES.items():
        if (values == code).any():
            rest = values[column.numeric & (values != code)]
            if len(rest) > 2 and np.abs(rest - code).min() > distance * np.ptp(rest):
                column.refuse(values == code, ", a code for 'not recorded'. Empty those cells.")
    whole = (np.abs(values) < 2**53).all() and (values == np.round(values)).all()
    return (values.astype(int) if whole else values)[column.codes]


def _decimal_mark(column: Column, known: str | None) -> str:
    marks = column.marks()
    if len(marks) == 2:
        commas, points = (np.isnan(v) & column.numeric for v in (column.point, column.comma))
        column.refuse(commas, f" but {column.where(points)}. Use one decimal mark throughout.")
    unclear = np.abs(column.point - column.comma) > 0
    mark = next(iter(marks), known)
    # Among 2.5 and 3.1, a lone 1,234 is as likely a slip of the finger as a thousand.
    grouped = np.array([], dtype=bool)
    if marks and unclear.any():
        other = "." if mark == "," else ","
        grouped = np.array([other in text for text in column.texts])
    if unclear.any() and (mark is None or (grouped.any() and not (grouped & ~unclear).any())):
        doubtful = grouped if grouped.any() else unclear
        first = np.flatnonzero(doubtful)[0]
        low, high = sorted([column.point[first], column.comma[first]], key=abs)
        option = "" if marks else ", or set the option 'decimal' to the file's decimal mark"
        column.refuse(
            doubtful,
            f", which could mean {low:g} or {high:g}. "
            f"Save the numbers without thousands separators and with one decimal mark{option}.",
        )
    return mark or "."


def _as_labels(column: Column, notes: list[str]) -> np.ndarray:
    texts, missing = column.texts.copy(), column.words(MISSING)
    if (written_na := texts == "NA").any():
        # Beside EU and SA it is North America; beside "female" and "male" it is R's gap.
        if all(re.fullmatch("[A-Z]{2,4}", text) for text in texts[~missing]):
            missing &= ~written_na
            reading = "a category, like the other codes. If it means 'not recorded', empty it"
        else:
            reading = "'not recorded'. If it is a category, give it a longer name"
        notes.append(f"In {quote(column.name)}, {column.where(written_na)} was read as {reading}.")
    if {text.lower() for text in texts[~missing]} <= {"true", "false"}:
        texts = np.array([text.capitalize() for text in texts], dtype=object)
    spellings = pd.DataFrame({"text": texts, "key": [name_key(t).rstrip(".?") for t in texts]})
    distinct = spellings[~missing].drop_duplicates()
    if len(clashes := distinct["key"][distinct["key"].duplicated()]):
        alike = (spellings["key"] == clashes.iloc[0]).to_numpy()
        usual = pd.Series(texts[column.codes][alike[column.codes]]).value_counts().index[0]
        column.refuse(
            alike & (texts != usual),
            f" but {quote(usual)} elsewhere: they differ only in letter case, accents, spacing "
            "or punctuation. Spell them alike, or give them clearly different names.",
        )
    texts[missing] = None
    return texts[column.codes]
