"""The real data sets that the book uses. data/README.md gives each one's source and licence."""

import pandas as pd

from .paths import DATA

# Categories whose order is not alphabetical, or that look like numbers. The first is the baseline.
LEVELS: dict[str, dict[str, list]] = {
    "Insurance": {
        "District": [1, 2, 3, 4],
        "Group": ["<1l", "1-1.5l", "1.5-2l", ">2l"],
        "Age": ["<25", "25-29", "30-35", ">35"],
    },
    "NMES1988": {"health": ["average", "poor", "excellent"]},
    "bioChemists": {"mar": ["Single", "Married"]},
    "grouseticks": {"YEAR": [95, 96, 97]},
    "Salamanders": {"spp": ["GP", "PR", "DM", "EC-A", "EC-L", "DES-L", "DF"]},
    "warpbreaks": {"tension": ["L", "M", "H"]},
}


def load(name: str) -> pd.DataFrame:
    """Load one of the book's real data sets.

    Parameters
    ----------
    name : str
        In any letter case: bioChemists, breslow, epil, fishing, grouseticks, InsectSprays,
        Insurance, lung, nitrofen, NMES1988, nuts, Owls, possumDiv, prinia, prussian, quine,
        Salamanders, Seatbelts, ships, warpbreaks or Wells.

    Returns
    -------
    pandas.DataFrame
        A fresh copy, with the column names that the data have in R.
    """
    files = {path.stem.lower(): path for path in DATA.glob("*.csv")}
    path = files.get(str(name).lower())
    if path is None:
        names = ", ".join(files[key].stem for key in sorted(files))
        raise ValueError(f"There is no data set called {name!r}. Choose from: {names}.")
    table = pd.read_csv(path)
    for column, levels in LEVELS.get(path.stem, {}).items():
        table[column] = pd.Categorical(table[column], categories=levels)
    return table
