"""Codes for "not recorded": empty those that the user names, and ask about likely others."""

import re
from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import NoReturn

import numpy as np

from .cells import Column, tidy
from .numerals import readings

Codes = Collection[float | str]
Missing = Codes | Mapping[str, Codes] | float | str | None

NINES = [99, 99.9, 99.99, 999, 999.9, 999.99, 9999, 9999.9, 99999, 999999]
NEGATIVE_NINES = re.compile(r"[-−]99+([.,][09]+)?")
# No category goes by these names. "null", "None", "Na" and "missing" are ordinary words.
NO_LABEL = re.compile(r"|NA|[Nn]/[Aa]|n\.a\.?|N\.A\.?|#N/A|<NA>|NaN|nan|\.")


def empty_codes(column: Column, codes: Codes) -> Column:
    """The column with the cells that hold these codes emptied. -99 also means -99.0."""
    texts = [tidy(str(code)) for code in codes]
    numbers = [readings(text)[0] for text in texts]
    coded = np.isin(column.texts, texts) | np.isin(column.values, numbers)
    point, comma = (np.where(coded, np.nan, v) for v in (column.point, column.comma))
    return replace(column, texts=np.where(coded, "", column.texts), point=point, comma=comma)


def question_numbers(column: Column, values: np.ndarray) -> None:
    """Stop at a usual code, such as -99 or 999, that stands apart from the column's values."""
    usual = np.isin(np.abs(values), NINES) | np.isin(values, [-9, -1])
    if not usual.any():
        return
    for code in np.unique(values[usual]):
        # One code must not hide another, as -999 would hide -99.
        rest = np.unique(values[column.numeric & (values != code) & ~(usual & (abs(values) > 9))])
        if not len(rest):
            continue
        gap = code - rest[-1] if code > 0 else rest[0] - code
        spread = np.ptp(rest) if len(rest) > 2 else max(np.abs(rest).max(), 1)
        repeated = (values == code)[column.codes].sum() > 1
        only_negative = rest[0] >= 0 and len(rest) >= 5
        if code > 0:  # counts have long tails, so one large count must lie very far out
            counts = (rest % 1 == 0).all() and (code == 99 or 0 <= rest[0] <= spread / 4)
            apart = gap > (spread if repeated else max(spread, rest[-1]) * (20 if counts else 4))
        elif code < -9:
            apart = gap > spread or only_negative
        else:  # -9 and -1 are also ordinary temperatures
            apart = only_negative and repeated and gap > max(4, 2 * np.diff(rest).max())
        if apart:
            why = f", far from its other values ({rest[0]:g} to {rest[-1]:g})"
            _ask(column, values == code, why, int(code) if code.is_integer() else float(code))


def question_labels(column: Column) -> None:
    """Stop at a label that could be a category or a gap."""
    labels = set(column.texts)
    doubtful = {"na", "NULL", "?"} | ({"-", "--"} if "+" not in labels else set())
    doubtful |= set(filter(NEGATIVE_NINES.fullmatch, column.texts[column.numeric]))
    if column.numeric.sum() == 1:
        doubtful |= {"99", "999", "9999"}
    if among_codes(column):
        doubtful.add("NA")
    for label in sorted(doubtful & labels):
        _ask(column, column.texts == label, ", which could be a category or a gap", label)


def among_codes(column: Column) -> bool:
    """Whether NA stands beside other two-letter codes, as North America does beside EU."""
    return "NA" in column.texts and column.words(re.compile("[A-Z]{2}")).sum() > 1


def _ask(column: Column, which: np.ndarray, why: str, code: float | str) -> NoReturn:
    column.refuse(
        which,
        f"{why}. If it is a code for 'not recorded', give missing=[{code!r}] "
        f'(--missing="{code}"). If it is real, give missing={{{column.name!r}: []}} '
        f'(--missing="{column.name}=").',
    )
