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
    every = pd.DataFrame({i: c.values[c.codes] for i, c in enumerate(columns) if c.holds_numbers})
    if size < 3 or every.empty:
        return np.zeros(size, dtype=bool), np.zeros(size, dtype=bool)
    measures = every.filter(used) if every.columns.isin(used).any() else every
    shape = _Shape(columns, every.notna().any(axis=1).to_numpy())
    labels = _Labels(columns, used, shape)

    suspect = labels.suspect | shape.without_id
    suspect |= _compare(measures, labels.phrase, ~labels.phrase & ~suspect)["near"]
    odd_ends = shape.ends & (labels.phrase | labels.named | shape.rare_gap)
    suspect |= _compare(measures, odd_ends, ~odd_ends & ~suspect)["roughly"]
    unlabelled = shape.bare & ~suspect
    found = _compare(measures, unlabelled, ~unlabelled & ~suspect)
    if found["sum"].sum() > max(1, unlabelled.sum() / 2):  # subtotals, or too many coincidences
        suspect |= unlabelled
    suspect |= found["near"] & _at_the_ends(unlabelled | suspect)

    rest = ~suspect & ~labels.heading
    found = _compare(measures, labels.phrase, rest)
    unmeasured = labels.heading & measures.isna().all(axis=1).to_numpy()
    adds_up = found["sum"] | _compare(every, unmeasured, rest)["sum"]
    certain = (labels.heading & adds_up) | (suspect & found["mean"])
    suspect |= certain
    for row in np.flatnonzero(labels.mention[1:]) + 1:  # SD, Min and Max follow a mean
        suspect[row] |= suspect[row - 1]

    if (rest := ~suspect).sum() > 4:
        few = [column.codes for column in columns if 1 < len(column.texts) <= size / 3]
        for groups in [np.zeros(size, dtype=int), *labels.blocks, *few][:MOST_GROUPINGS]:
            suspect[rest] |= _sums_of_groups(measures.to_numpy()[rest], groups[rest])
    return certain, suspect & ~certain


class _Shape:
    """What the empty cells say about each row."""

    def __init__(self, columns: list[Column], counted: np.ndarray) -> None:
        empty = np.column_stack([(column.texts == "")[column.codes] for column in columns])
        self.ends = np.isin(np.arange(len(empty)), [0, len(empty) - 1])
        self.lead = empty.argmin(axis=1)  # the column of the row's first filled cell
        self.usual = empty.mean(axis=0) < 0.5  # the columns that are usually filled
        gaps, first = empty[:, self.usual].sum(axis=1), columns[self.usual.argmax()]
        self.gap = gaps > 0
        self.rare_gap = empty[:, empty.sum(axis=0) == 1].any(axis=1)
        unnamed = counted & (first.cells == "")
        self.bare = unnamed | (counted & self.gap & (2 * gaps >= self.usual.sum()))
        distinct = (np.bincount(first.codes)[first.texts != ""] == 1).all()
        ids = distinct and not (first.values % 1 > 0).any()
        self.without_id = unnamed & (ids and (unnamed == _at_the_ends(unnamed)).all())


class _Labels:
    """What the words say about each row."""

    def __init__(self, columns: list[Column], used: list[int], shape: _Shape) -> None:
        flags = np.zeros((5, len(shape.ends)), dtype=bool)
        self.mention, self.phrase, self.named, self.heading, self.suspect = flags
        self.blocks: list[np.ndarray] = []  # stretches that each end in a category such as Total
        for i, column in enumerate(columns):
            if not (mentions := column.words(MENTION)).any():
                continue
            uses, leads = np.bincount(column.codes), shape.lead == i
            others, heads = uses[~mentions & ~column.blank], leads | (i in used)
            ids = heads & (column.holds_numbers or (len(others) >= 5 and others.max() == 1))
            ids |= column.words(NEVER_A_CATEGORY)[column.codes]
            # A label that several full rows share is a category, unless it stands among ids.
            shared = (uses > 1) & (np.bincount(column.codes, shape.bare) < uses)
            category = shared[column.codes] & ~ids
            mention = mentions[column.codes] & ~category & (shape.usual[i] | leads)
            name = column.words(SUM_OR_MEAN)[column.codes]
            if (closes := name & category).any():
                self.blocks.append(np.cumsum(closes) - closes)
            out_of_place = shape.gap | ids | (heads & shape.ends)
            self.suspect |= mention & (shape.bare | (name & out_of_place))
            self.named |= name & leads
            self.heading |= mention & name & leads
            self.phrase |= mention & column.words(PHRASE)[column.codes]
            self.mention |= mention


def _at_the_ends(chosen: np.ndarray) -> np.ndarray:
    """The chosen rows that run from the top, or down to the foot."""
    return np.logical_and.accumulate(chosen) | np.logical_and.accumulate(chosen[::-1])[::-1]


def _agree(stated: np.ndarray, worked: np.ndarray, fewest_decimals: int = 1) -> np.ndarray:
    """Whether numbers agree, as far as the stated ones were rounded."""
    rounded = (np.round(worked, decimals) for decimals in range(fewest_decimals, 7))
    return np.any([np.isclose(stated, value, rtol=1e-7, atol=1e-9) for value in rounded], axis=0)


def _compare(values: pd.DataFrame, asked: np.ndarray, rest: np.ndarray) -> dict[str, np.ndarray]:
    """Compare the `asked` rows with all the `rest`, and with the block above each.

    `sum` and `mean` are exact. `near` is too close for chance, and `roughly` is weaker still.
    """
    tests = ("sum", "mean", "near", "roughly")
    found = {test: np.zeros(len(values), dtype=bool) for test in tests}
    if not asked.any():
        return found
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
        rough = (np.abs(stated - total) < 0.3 * total) & (stated > most) & (size > 5)
        rough &= (values.min() >= 0).to_numpy()  # values of both signs sum to an ordinary value
        stale = rough & (stated > 3 * most) & (stated >= 10)
        found["roughly"][asked] |= rough.any(axis=1)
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
            large = total > 3 * most + 4 or (total >= 30 and total > 1.5 * most)
            # The other groups' totals may be stale, or 0.
            votes += (hits | (stated >= largest)) * (2 if large and parts >= 5 else parts >= 3)
        found[ends] |= votes >= 2  # one large sum, or small ones in two columns
    return found
