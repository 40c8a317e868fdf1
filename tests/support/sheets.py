"""Simulated field sheets that are clean, but full of words and values that invite a guess."""

import numpy as np
import pandas as pd

LEVELS = [
    ["open", "part", "total exclusion"],
    ["None", "Partial", "Total"],
    ["Poor", "Average", "Good"],
    ["wild", "het", "null"],
    ["N", "NE", "SE", "SW"],
    ["K", "Ca", "Na"],
    ["none", "half removed", "all removed"],
    ["min", "mean", "max"],
    ["forest", "field", "marsh"],
]
NAMES = ["Rex", "Max", "Bella", "Min", "Nan", "Null", "Summer", "Al", "Fido", "Sam"]
REMARKS = ["total loss", "3.5 (avg)", "mean of two", "all dead", "n/a", "rain", "#2 torn", "total"]


def clean_sheet(seed, size):
    """A table of `size` observations, whose model would be count ~ warmth + kind."""
    rng = np.random.default_rng(seed)
    ids = [
        list(range(1, size + 1)),
        [f"P{i}" for i in range(size)],
        [f"# {i}" for i in range(size)],
        [str(name) for name in rng.permutation([*NAMES, *(f"Dog {i}" for i in range(size))])],
    ][rng.integers(4)][:size]
    levels = LEVELS[rng.integers(len(LEVELS))]
    kind = np.resize(levels, size)
    mean, shape = rng.choice([0.5, 2, 6, 40, 400]), rng.choice([0.5, 2, 100])
    count = rng.negative_binomial(shape, shape / (shape + mean), size)
    warmth = rng.normal(rng.choice([-3, 4, 15]), 5, size).round(rng.integers(2))
    if rng.random() < 0.3:
        count[rng.integers(size)] = 999 if count.max() > 99 else 99 if count.max() > 9 else 9
    if rng.random() < 0.3:
        warmth[rng.integers(size)] = -9
    sheet = pd.DataFrame(
        {
            "plot": ids,
            "kind": [kind, rng.permutation(kind), np.sort(kind)][rng.integers(3)],
            "warmth": warmth,
            "count": count,
            "observer": rng.choice(["AB", "CD", ""], size, p=[0.45, 0.45, 0.1]),
            "remark": np.where(rng.random(size) < 0.2, rng.choice(REMARKS, size), ""),
        }
    )
    sheet.loc[rng.random(size) < rng.choice([0, 0.05]), "warmth"] = np.nan
    return sheet.drop(columns=[name for name in ("plot", "observer") if rng.random() < 0.3])
