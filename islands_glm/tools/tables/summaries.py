"""Find the rows that are totals beyond doubt, and those that may be summaries of some kind.

Neither a word nor a sum is enough alone: Total may be a degree of shade, Max a dog, and 6 the
count that follows 1, 2 and 3.
"""

import re

import numpy as np
import pandas as pd

from .cells import Column

_TOTAL = r"(grand |sub[- ]?)?tota(ls?|le|al|ux)|sums?|summe|somme|suma|gesamt|Σ"
_MEAN = r"means?|avg|moyenne|mittelwert"
_STATISTIC = r"median|s\.?d|st\.? ?dev|std|s\.?e\.?m?|var(iance)?|m(in|ax)(imum)?|n|count"
SUM_OR_MEAN = re.compile(rf"((.* )?({_TOTAL})|{_MEAN})\W*", re.IGNORECASE)
PHRASE = re.compile(
    rf"(.*\W)?({_TOTAL}|{_MEAN}|averages?|summary|all|overall|both|combined)(\W.*)?", re.IGNORECASE
)
MENTION = re.compile(rf"{PHRASE.pattern}|({_STATISTIC}|standard \w+)\W*", re.IGNORECASE)
NEVER_A_CATEGORY = re.compile(r"(grand |sub[- ]?)totals?\W*", re.IGNORECASE)
MOST_GROUPINGS = 10


def find_summaries(columns: list[Column], used: list[int]) -> tuple[np.ndarray, np.ndarray]:
    """Which rows are summaries for certain, and which others may be."""
    size = len(columns[0].rows)
    numbers = {
        i: column.values[column.codes] for i, column in enumerate(columns) if column.holds_numbers
    }
    if size < 3 or not numbers:
        return np.zeros(size, dtype=bool), np.zeros(size, dtype=bool)
    every = pd.DataFrame(numbers)
    measures = every[[i for i in numbers if i in used] or list(numbers)]
    empty = np.column_stack([(column.texts == "")[column.codes] for column in columns])
    usual = empty.mean(axis=0) < 0.5
    gap, lead = empty[:, usual].any(axis=1), empty.argmin(axis=1)
    # A bare row lacks its first cell, which is usually its id, or half of all its cells.
    bare = gap & (empty[:, usual.argmax()] | (2 * empty[:, usual].sum(axis=1) >= usual.sum()))
    bare &= every.notna().any(axis=1).to_numpy()
    ends = np.isin(np.arange(size), [0, size - 1])

    headed, mentioned, phrased, certain, suspect = np.zeros((5, size), dtype=bool)
    groupings = [np.zeros(size, dtype=int)]
    for i, column in enumerate(columns):
        uses, mentions = np.bincount(column.codes), column.words(MENTION)
        if 1 < len(uses) <= size / 3:
            groupings.append(column.codes)
        if not mentions.any():
            continue
        others, heads = uses[~mentions & ~column.blank], (lead == i) | (i in used)
        ids = heads & (i in numbers or (len(others) >= 5 and others.max() == 1))
        # A label that several full rows share is a category, unless it stands among ids.
        shared = (uses > 1) & (np.bincount(column.codes, bare) < uses)
        ids |= column.words(NEVER_A_CATEGORY)[column.codes]
        category = shared[column.codes] & ~ids
        mention = mentions[column.codes] & ~category & (usual[i] | (lead == i))
        name = column.words(SUM_OR_MEAN)[column.codes]
        if (closes := name & category).any():
            groupings.insert(1, np.cumsum(closes) - closes)
        suspect |= mention & (bare | (name & (gap | ids | (heads & ends))))
        headed |= mention & name & (lead == i)
        phrased |= mention & column.words(PHRASE)[column.codes]
        mentioned |= mention

    if phrased.any():
        suspect |= _compare(measures, phrased, ~phrased & ~suspect)["near"]
        rest = ~suspect & ~headed
        found, anywhere = _compare(measures, phrased, rest), _compare(every, headed, rest)
        adds_up = np.where(measures.isna().all(axis=1), anywhere["sum"], found["sum"])
        certain = (headed & adds_up) | (suspect & found["mean"])
        suspect |= certain
    for row in np.flatnonzero(mentioned[1:]) + 1:  # SD, Min and Max follow a mean
        suspect[row] |= suspect[row - 1]
    if (unlabelled := bare & ~suspect).any():
        found = _compare(measures, unlabelled, ~unlabelled & ~suspect)
        subtotals = found["sum"].sum() > max(1, unlabelled.sum() / 2)
        foot = np.logical_and.accumulate((unlabelled | suspect)[::-1])[::-1] | ends
        towering = (measures > 3 * measures[~bare & ~suspect].max().abs() + 10).any(axis=1)
        suspect |= unlabelled & (subtotals | (foot & (found["near"] | towering.to_numpy())))
    if (rest := ~suspect).sum() > 4:
        for groups in groupings[:MOST_GROUPINGS]:
            suspect[rest] |= _sums_of_groups(measures.to_numpy()[rest], groups[rest])
    return certain, suspect & ~certain


def _agree(stated: np.ndarray, worked: np.ndarray, fewest_decimals: int = 1) -> np.ndarray:
    """Whether numbers agree, as far as the stated ones were rounded."""
    rounded = (np.round(worked, decimals) for decimals in range(fewest_decimals, 7))
    return np.any([np.isclose(stated, value, rtol=1e-7, atol=1e-9) for value in rounded], axis=0)


def _compare(values: pd.DataFrame, asked: np.ndarray, rest: np.ndarray) -> dict[str, np.ndarray]:
    """Which rows hold the `sum` or `mean` of the rest or of the block above, or come `near`."""
    found = {test: np.zeros(len(values), dtype=bool) for test in ("sum", "mean", "near")}
    stated = values.to_numpy()[asked]
    unstated, fraction = np.isnan(stated), stated % 1 > 0
    whole = (values[rest].fillna(0) % 1 == 0).all().to_numpy()
    for blocks in (np.zeros(len(rest)), np.cumsum(rest & ~np.r_[False, rest[:-1]])):
        groups = values[rest].groupby(blocks[rest])
        total, mean, most, size = (
            groups.agg(how).reindex(blocks[asked]).to_numpy(float)
            for how in ("sum", "mean", "max", "count")
        )
        sums = _agree(stated, total) & (stated != 0) & (size > 1) & (rest.sum() > 2)
        means = _agree(stated, mean, 0) & (size > 1)
        stale = (np.abs(stated - total) < 0.3 * total) & (stated > 3 * most) & (stated >= 10)
        all_means = (means | unstated).all(axis=1)
        found["sum"][asked] |= (sums | means | unstated).all(axis=1) & sums.any(axis=1)
        found["mean"][asked] |= all_means & (means & fraction & whole).any(axis=1)
        found["near"][asked] |= all_means & (means & fraction).any(axis=1)
        found["near"][asked] |= (stale | (sums & (stated > most) & (size > 3))).any(axis=1)
    return found


def _sums_of_groups(values: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """Rows that open or close most groups with a sum which chance would hardly produce."""
    found = np.zeros(len(groups), dtype=bool)
    groups, values = pd.factorize(groups)[0], np.nan_to_num(values)
    for keep in ("first", "last"):
        ends = np.flatnonzero(~pd.Series(groups).duplicated(keep).to_numpy())  # type: ignore[arg-type]
        ends, votes = ends[np.argsort(groups[ends])], np.zeros(len(ends))
        for column in values.T:
            stated = column[ends]
            hits = np.isclose(2 * stated, np.bincount(groups, column), rtol=1e-9) & (stated != 0)
            # Every site may be watched after 1, 2, 3 and 6 days: real totals differ.
            if 2 * hits.sum() <= len(ends) or (len(ends) > 1 and np.ptp(stated) == 0):
                continue
            others = np.abs(column)
            others[ends] = 0
            largest = pd.Series(others).groupby(groups).max().to_numpy()
            total, most = stated[hits].sum(), largest[hits].sum()
            parts = np.count_nonzero(others[hits[groups]])
            large = total > 3 * most + 9 or (total >= 30 and total > 1.5 * most)
            # The other groups' totals may be stale, or 0.
            votes += (hits | (stated >= largest)) * (2 if large and parts >= 5 else parts >= 3)
        found[ends] |= votes >= 2  # one large sum, or small ones in two columns
    return found
