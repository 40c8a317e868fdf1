"""Turn a column's cells into numbers or labels, and stop at a cell with two readings."""

import re

import numpy as np
import pandas as pd

from islands_glm.messages import quote

from .cells import Column
from .missing import NO_LABEL, among_codes, question_labels, question_numbers
from .names import name_key

ERROR_CELL = re.compile(r"#(DIV/0|VALUE|REF|NAME|NUM|NULL|SPILL|CALC)[!?]|#{3,}|Err:\d+")
DITTO = re.compile(r"\"+|''|[“”〃]|ditto", re.IGNORECASE)
# A number with something around it, as in "12 g", "<5" or "$3"; not "2nd", "3b" or "0-5".
DRESSED_NUMBER = re.compile(
    r"(ca?\. ?|[<>~≈≤≥$€£('=\"] ?)*[+-]?\d+([.,]\d{3})*([.,]\d+)?"
    r"(?!st$|nd$|rd$|th$|[a-fA-Z]$)( ?[^\d\s]{1,8}| ?[kc]?m[23])?"
)
GENOTYPE = re.compile(r"(([a-z])\2)+", re.IGNORECASE)
OR_LABELS = "If the column holds categories, write C({}) in a formula or list it under 'labels'."


def convert(
    column: Column, mark: str | None, notes: list[str], labels: bool, ask: bool
) -> np.ndarray:
    """A column as numbers or labels. `mark` settles 1,234; `ask` questions codes such as -99."""
    if (errors := column.words(ERROR_CELL)).any():
        column.refuse(errors, ", a spreadsheet error. Mend the formula, or empty the cell.")
    if (dittos := column.words(DITTO)).any():
        column.refuse(dittos, ", a ditto mark. Write the value out in every row.")
    if not labels:
        words = ~column.numeric & ~column.blank
        if column.numeric.sum() >= words.sum() or column.share(column.numeric) >= 0.2:
            return _as_numbers(column, mark, notes, ask)
        if column.share(dressed := column.words(DRESSED_NUMBER)) > 0.5:
            cure = f"Leave only the number. {OR_LABELS.format(column.name)}"
            column.refuse(dressed, f": numbers with text attached. {cure}")
    return _as_labels(column, notes, ask)


def _as_numbers(column: Column, mark: str | None, notes: list[str], ask: bool) -> np.ndarray:
    if (stray := ~column.numeric & ~column.blank).any():
        column.refuse(
            stray,
            ", where a number should be. Write a plain number (0 for none seen). If it means "
            "'not recorded', list it under the option 'missing'; if the row is no observation, "
            f"give the others as 'rows'. {OR_LABELS.format(column.name)}",
        )
    values = column.comma if _decimal_mark(column, mark) == "," else column.point
    if "%" in "".join(column.texts):
        percent = np.array([text.endswith("%") for text in column.texts])
        if (bare := column.numeric & ~percent & (values != 0)).any():
            column.refuse(bare, ", but percentages elsewhere. Write them all the same way.")
        notes.append(f"{quote(column.name)} is in percentage points: 25% was read as 25.")
    if ask:
        question_numbers(column, values)
    whole = (np.abs(values) < 2**53).all() and (values == np.round(values)).all()
    return (values.astype(int) if whole else values)[column.codes]


def _decimal_mark(column: Column, known: str | None) -> str:
    if len(column.marks) == 2:
        commas, points = (np.isnan(v) & column.numeric for v in (column.point, column.comma))
        column.refuse(commas, f" but {column.where(points)}. Use one decimal mark throughout.")
    unclear = np.abs(column.point - column.comma) > 0
    mark = next(iter(column.marks), known)
    if column.marks and unclear.any():
        # Among 2.5 and 3.1, a lone 1,234 is as likely a slip of the finger as a thousand.
        grouped = np.array([("." if mark == "," else ",") in text for text in column.texts])
        unclear &= grouped & ~(grouped & ~unclear).any()
    if unclear.any() and (column.marks or mark is None):
        low, high = sorted([column.point[unclear][0], column.comma[unclear][0]], key=abs)
        option = "" if column.marks else ", or set the option 'decimal' to the file's decimal mark"
        column.refuse(
            unclear,
            f", which could mean {low:g} or {high:g}. "
            f"Save the numbers without thousands separators and with one decimal mark{option}.",
        )
    return mark or "."


def _as_labels(column: Column, notes: list[str], ask: bool) -> np.ndarray:
    if ask:
        question_labels(column)
    texts, gaps = column.texts.copy(), column.words(NO_LABEL)
    if among_codes(column):
        gaps &= texts != "NA"
    if (written := gaps & (texts != "")).any():
        notes.append(f"In {quote(column.name)}, {column.where(written)} was read as not recorded.")
    if (words := column.blank & ~gaps).any():
        notes.append(f"In {quote(column.name)}, {column.where(words)} was read as a category.")
    if {text.lower() for text in texts[~gaps]} <= {"true", "false"}:
        texts = np.array([text.capitalize() for text in texts], dtype=object)
    elif not column.words(GENOTYPE)[~gaps].all():  # AA, Aa and aa differ on purpose
        _check_spelling(column, gaps)
    texts[gaps] = None
    return texts[column.codes]


def _check_spelling(column: Column, gaps: np.ndarray) -> None:
    # Plots 1_11 and 11_1 are not one plot.
    spaced = (re.sub(r"(?<=\d)[ _](?=\d)", "-", text) for text in column.texts)
    keys = pd.Series([name_key(text).rstrip(".?") for text in spaced])[~gaps]
    for key in keys[keys.duplicated()]:
        alike = np.isin(np.arange(len(gaps)), keys.index[keys == key])
        usual = column.texts[np.argmax(np.bincount(column.codes) * alike)]
        column.refuse(
            alike & (column.texts != usual),
            f" but {quote(usual)} elsewhere: they differ only in letter case, accents, spacing "
            "or punctuation. Spell them alike, or give them clearly different names.",
        )
