"""Whether two fits describe the same rows, and whether one is a special case of the other."""

import numpy as np
import pandas as pd

from ..fitting.linear import ROUNDING, spans
from ..fitting.result import Fit

# How the smaller model sits in the larger: in its "interior"; with one parameter on an edge, which
# is named ("alpha", "sigma" or "inflation"); or "irregular", where no test is known.
Nesting = str


def matching_rows(first: Fit, second: Fit) -> np.ndarray | None:
    """The positions in `second` of the rows of `first`, or None if their rows or counts differ."""
    if first.nobs != second.nobs or len(first.sample.y) != len(second.sample.y):
        return None
    if np.array_equal(first.sample.y, second.sample.y) and first.sample.data.equals(
        second.sample.data
    ):
        return np.arange(len(first.sample.y))
    names = [fit.sample.data.columns.drop_duplicates(keep=False) for fit in (first, second)]
    shared = [name for name in names[0] if name in names[1] and name != first.response]
    prints = [_fingerprints(fit, shared) for fit in (first, second)]
    if shared and np.array_equal(np.sort(prints[0]), np.sort(prints[1])):
        # Labels break ties between rows that agree in every shared column.
        labels = [
            pd.util.hash_pandas_object(f.sample.data.index).to_numpy() for f in (first, second)
        ]
        ours, theirs = (np.lexsort(keys) for keys in zip(labels, prints, strict=True))
        return theirs[ours.argsort()]

    # The columns were edited between the fits, or have other names: go by the row labels.
    ours_index, theirs_index = first.sample.data.index, second.sample.data.index
    from_arrays = not (first.formula and second.formula)  # statsmodels may have numbered the rows
    is_numbered = any(isinstance(index, pd.RangeIndex) for index in (ours_index, theirs_index))
    if ours_index.equals(theirs_index) or (from_arrays and is_numbered):
        rows = np.arange(len(first.sample.y))
    elif ours_index.is_unique and theirs_index.is_unique:
        rows = theirs_index.get_indexer(ours_index)
    else:
        return None
    if rows.min() < 0 or not np.array_equal(first.sample.y, second.sample.y[rows]):
        return None
    # Renumbered rows can share labels and counts by chance, but then no column keeps its order.
    varying = [name for name in shared if np.ptp(_ranks(first, name))]
    if len(varying) > 1:
        kept = (np.array_equal(_ranks(first, c), _ranks(second, c)[rows]) for c in varying)
        return rows if any(kept) else None
    return rows


def _ranks(fit: Fit, name: str) -> np.ndarray:
    return pd.factorize(fit.sample.data[name], sort=True)[0]


def _fingerprints(fit: Fit, columns: list) -> np.ndarray:
    def comparable(column: pd.Series) -> pd.Series:
        numeric = pd.api.types.is_numeric_dtype(column)
        return column.astype(float) if numeric else column.astype(str)

    parts = [
        pd.Series(fit.sample.y, fit.sample.data.index),
        *(fit.sample.data[name] for name in columns),
    ]
    table = pd.DataFrame({i: comparable(part).to_numpy() for i, part in enumerate(parts)})
    return pd.util.hash_pandas_object(table, index=False).to_numpy()


def nesting(small: Fit, large: Fit, rows: np.ndarray) -> Nesting | None:
    """How `small` is a special case of `large`, if it is. `rows` is from `matching_rows`."""
    simpler, fuller = small.objective.family, large.objective.family
    if simpler.quasi != fuller.quasi or len(small.names) >= len(large.names):
        return None
    if simpler.count is fuller.count and simpler.held.items() >= fuller.held.items():
        regular = "interior"
    elif simpler.count is fuller.count.at_zero and not fuller.held:
        [regular] = fuller.count.extra
    else:
        return None

    if small.sample.groups and not _same_groups(small, large, rows):
        return None
    if large.group and not small.group:
        regular = "sigma" if regular == "interior" else "irregular"

    own, theirs = small.sample.rows, large.sample.rows
    # A change of exposure is no obstacle if the larger model can absorb it in a coefficient.
    shift = own.offsets["count"] - theirs.offsets["count"][rows]
    shift *= np.abs(shift).max() > ROUNDING
    if not spans(theirs.matrices["count"][rows], np.column_stack([own.matrices["count"], shift])):
        return None

    Z = theirs.matrices.get("zero")
    if simpler.zeros == fuller.zeros:
        return regular if Z is None or spans(Z[rows], own.matrices["zero"]) else None
    if Z is None or simpler.zeros != "plain":
        return None
    if fuller.zeros == "inflated":
        return "inflation" if not np.ptp(Z) and regular == "interior" else "irregular"
    return regular if _frees_every_group(Z[rows], small) else None


def _same_groups(small: Fit, large: Fit, rows: np.ndarray) -> bool:
    ours, theirs = small.sample.groups, large.sample.groups
    if ours is None or theirs is None:
        return False
    return np.array_equal(pd.factorize(ours.codes)[0], pd.factorize(theirs.codes[rows])[0])


def _frees_every_group(Z: np.ndarray, small: Fit) -> bool:
    """A hurdle holds a plain model only if it can match that model's zeros in every group."""
    rows = small.sample.rows
    design = pd.DataFrame(np.column_stack([rows.matrices["count"], rows.offsets["count"]]))
    groups, distinct = pd.factorize(pd.util.hash_pandas_object(design, index=False))
    return len(distinct) <= Z.shape[1] and spans(Z, np.eye(len(distinct))[groups])
