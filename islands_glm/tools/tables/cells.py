"""A column of cells, and what each could mean as a number."""

import re
import unicodedata
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NoReturn

import numpy as np
import pandas as pd

from islands_glm.messages import name_rows, quote

from .numerals import readings

# Where a number should be, these can only mean that there is none.
NO_NUMBER = re.compile(r"|na|n/a|n\.a\.?|#n/a|<na>|nan|null|missing|\.", re.IGNORECASE)

_INVISIBLE = re.compile(r"\x1b\[[\d;]*m|[\x00-\x08\x0e-\x1f\x7f\xad\u200b\u200e\u200f\u2060\ufeff]")


def tidy(cell: str) -> str:
    """A cell without stray spaces or invisible characters, with accents in one form."""
    if not (cell.isascii() and cell.isprintable()):
        cell = unicodedata.normalize("NFC", _INVISIBLE.sub("", cell))
    return " ".join(cell.split())


@dataclass(frozen=True)
class Column:
    """A column's cells. Each distinct text is examined once, which keeps long files quick."""

    name: str
    rows: np.ndarray  # each cell's row number
    codes: np.ndarray  # each cell's place in the three arrays below
    texts: np.ndarray
    point: np.ndarray
    comma: np.ndarray

    @classmethod
    def of(cls, name: str, rows: np.ndarray, cells: np.ndarray) -> "Column":
        """Examine a column of text."""
        codes, typed = pd.factorize(cells)
        merged, texts = pd.factorize(np.array([tidy(cell) for cell in typed], dtype=object))
        point, comma = np.array([readings(text) for text in texts]).reshape(-1, 2).T
        return cls(name, rows, merged[codes], texts, point, comma)

    def keep(self, chosen: np.ndarray) -> "Column":
        """The same column with only the chosen cells."""
        if chosen.all():
            return self
        codes, used = pd.factorize(self.codes[chosen])
        parts = {part: getattr(self, part)[used] for part in ("texts", "point", "comma")}
        return replace(self, rows=self.rows[chosen], codes=codes, **parts)

    @property
    def cells(self) -> np.ndarray:
        """The text of every cell."""
        return self.texts[self.codes]

    @cached_property
    def numeric(self) -> np.ndarray:
        """Which texts are numbers."""
        return ~(np.isnan(self.point) & np.isnan(self.comma))

    @cached_property
    def blank(self) -> np.ndarray:
        """Which texts are empty, or as good as empty among numbers."""
        return self.words(NO_NUMBER)

    @cached_property
    def marks(self) -> set[str]:
        """The decimal marks that some cell can only be read with."""
        only = {".": np.isnan(self.comma), ",": np.isnan(self.point)}
        return {mark for mark in only if (only[mark] & self.numeric).any()}

    @cached_property
    def holds_numbers(self) -> bool:
        """Whether most of the cells with a value are numbers."""
        return bool(self.share(self.numeric) > 0.5)

    @property
    def values(self) -> np.ndarray:
        """Each text as a finite number or NaN, by the decimal mark that the column shows."""
        values = self.comma if self.marks == {","} else self.point
        return np.where(np.isinf(values), np.nan, values)

    def words(self, pattern: re.Pattern[str]) -> np.ndarray:
        """Which texts are not numbers and match a pattern."""
        found = ~self.numeric
        found[found] = [bool(pattern.fullmatch(text)) for text in self.texts[found]]
        return found

    def share(self, which: np.ndarray) -> float:
        """The share of the cells with a value whose text is among `which`."""
        return which[self.codes].sum() / max((~self.blank)[self.codes].sum(), 1)

    def where(self, which: np.ndarray) -> str:
        """``'lost' in row 7``, for a message."""
        cells = which[self.codes]
        first, *others = pd.unique(self.cells[cells])
        return f"{quote(first)}{' and the like' * bool(others)} in {name_rows(self.rows[cells])}"

    def refuse(self, which: np.ndarray, why: str) -> NoReturn:
        """Stop, naming the column, the cells at fault and the cure."""
        raise ValueError(f"Column {quote(self.name)} has {self.where(which)}{why}")
