"""Find rows of totals and means, so that none is ever counted as an observation."""

import re

import numpy as np
import pandas as pd

from .values import Column

_TOTAL = r"(grand |sub-?)?tota(ls?|le|al|ux)"
_SUM_OR_MEAN = rf"{_TOTAL}|sum|summe|suma|gesamt|Σ|means?|averages?|avg|moyenne|mittelwert"
_OTHER = r"all|overall|median|s\.?d\.?|st\.? ?dev|std|s\.?e\.?m?|var(iance)?|min|max|n|count"
TOTAL = re.compile(rf"{_TOTAL}:?", re.IGNORECASE)
SUM_OR_MEAN = re.compile(rf"({_SUM_OR_MEAN})\W*", re.IGNORECASE)
PHRASE = re.compile(rf"(.*\W)?({_SUM_OR_MEAN})(\W.*)?", re.IGNORECASE)
GRADE = re.compile("average", re.IGNORECASE)
STATISTIC = re.compile(rf"({_OTHER}|m(in|ax)imum|standard \w+)\W*", re.IGNORECASE)


def find_summaries(columns: list[Column], text: bool) -> np.ndarray:
    """Which rows summarise the others.

    A label alone proves little: "Average" may be a body condition, "SE" an aspect and "Max" a
    dog. So the arithmetic, or the gaps that such a row leaves, must bear the label out.
    """
    size = len(columns[0].rows)
    numeric = [column.share(column.numeric) > 0.5 for column in columns]
    values = pd.DataFrame(
        {
            i: (column.comma if column.marks() == {","} else column.point)[column.codes]
            for i, column in enumerate(columns)
            if numeric[i]
        },
        index=range(size),
    )
    empty = np.column_stack([(column.texts == "")[column.codes] for column in columns])
    full = empty.mean(axis=0) <= 0.5
    gaps = empty[:, full].any(axis=1)
    found = np.zeros(size, dtype=bool)

    for i, column in enumerate(columns):
        labelled = column.words(PHRASE)[column.codes]
        if labelled.any():
            evidence = pd.DataFrame({"gaps": gaps, "adds_up": _adds_up(values, labelled)})
            by_label = evidence[labelled].groupby(column.cells[labelled])
            shares, repeats = by_label.transform("mean"), by_label["gaps"].transform("size")
            plain = column.words(TOTAL if text else SUM_OR_MEAN)[column.codes][labelled]
            # Where a column of remarks says "total loss", gaps in the row mean nothing.
            heads_row = full[i] or empty[:, i].sum() == size - labelled.sum()
            grade = (column.words(GRADE)[column.codes] & (np.arange(size) < size - 1))[labelled]
            found[labelled] |= (
                numeric[i]
                | (shares["adds_up"] > 0.5)
                | ((shares["gaps"] == 1) & (full[i] | (plain & heads_row)))
                | (plain & (repeats == 1) & full[i] & ~grade)
            ).to_numpy()
    if text:
        return found

    label_columns = full & ~np.array(numeric)
    unlabelled = empty[:, label_columns].all(axis=1) & label_columns.any()
    if unlabelled.any():
        found |= unlabelled & _adds_up(values, unlabelled | found)

    # Other statistics come in a block at the foot, each named once.
    foot = np.zeros(size, dtype=bool)
    for column in columns:
        once = np.bincount(column.codes) == 1
        foot |= (column.words(STATISTIC) & once)[column.codes]
    foot = np.logical_and.accumulate((foot | found)[::-1])[::-1]
    found |= foot & (gaps | (foot & found).any())
    return found | _bare_summaries(values, found)


def _close(stated: pd.DataFrame, worked: pd.DataFrame | pd.Series) -> pd.DataFrame:
    """Whether numbers agree, as far as the stated ones were rounded."""
    close = np.isclose(stated, worked, rtol=1e-6, atol=1e-9)
    for decimals in (1, 2, 3, 4):
        close |= np.isclose(stated, worked.round(decimals), rtol=1e-9, atol=1e-9)
    return pd.DataFrame(close, index=stated.index, columns=stated.columns)


def _adds_up(values: pd.DataFrame, candidates: np.ndarray) -> np.ndarray:
    """Which candidates hold the sums or means of the block above them, or of the whole table."""
    result = np.zeros(len(values), dtype=bool)
    stated, rest = values[candidates], values[~candidates]
    block = np.cumsum(candidates & ~np.r_[False, candidates[:-1]])
    blocks = rest.groupby(block[~candidates])
    above = block[candidates] - 1
    agrees = _close(stated, rest.sum()) | _close(stated, rest.mean())
    several = (blocks.size().reindex(above) > 1).to_numpy()[:, None]
    for worked in (blocks.sum(), blocks.mean()):
        agrees |= _close(stated, worked.reindex(above)) & several
    mostly = agrees.sum(axis=1) > stated.notna().sum(axis=1) / 2
    result[candidates] = mostly & (agrees & (stated != 0)).any(axis=1)
    return result


def _bare_summaries(values: pd.DataFrame, found: np.ndarray) -> np.ndarray:
    """Last rows that give themselves away by arithmetic that chance would hardly produce."""
    bare = np.zeros(len(values), dtype=bool)
    places = np.flatnonzero(~found)
    for count in (2, 1):
        if len(places) < count + 4 or values.empty:
            continue
        stated, rest = values.iloc[places[-count:]], values.iloc[places[:-count]]
        sums = _close(stated, rest.sum()) & (stated != 0)
        towering = sums & (stated.abs() > 2 * rest.abs().max()) & ((rest != 0).sum() >= 5)
        fractional = stated % 1 > 0
        whole = (rest.fillna(0) % 1 == 0).all()
        means = _close(stated, rest.mean()) & fractional & whole
        telling = fractional.any(axis=1) | bool(((rest != 0).sum() >= 3).all())
        every_sum = sums.all(axis=1) & (sums.shape[1] > 1) & telling
        if np.logical_or((towering | means).any(axis=1), every_sum).all():
            bare[places[-count:]] = True
            break
    return bare
