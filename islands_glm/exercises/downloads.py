"""An exercise's data as CSV files, for readers who work in another program."""

import re
from html import escape

import numpy as np
import pandas as pd

from ..messages import listing
from ..paths import DOWNLOADS
from .versions import Version, load


def csv_files(version: Version, place: int = 0) -> dict[str, str]:
    """The text of each file, by its name. `place` says which set of numbers this is."""
    return {
        _file_name(version, name, place): table.to_csv(
            index=not pd.api.types.is_integer_dtype(table.index), lineterminator="\n"
        )
        for name, table in _tables(version).items()
    }


def links(version: Version, place: int) -> str:
    """The links to those files, with what a CSV cannot carry: baselines, source and licence."""
    tables = _tables(version)
    folder = f"{DOWNLOADS}/exercises"
    files = [
        f'<a href="{folder}/{_file_name(version, name, place)}" download>{name}.csv</a>'
        for name in tables
    ]
    sentences = [f"Download {listing(files, len(files))}."]
    baselines = {
        f"{column.cat.categories[0]} for {name}": None
        for table in tables.values()
        for name, column in table.select_dtypes("category").items()
    }
    if baselines:
        sentences.append(escape(f"The baseline is {listing(baselines, len(baselines))}."))
    for real in dict.fromkeys(re.findall(r"""ig\.load\(["'](\w+)""", version.exercise.data)):
        sentences.append(f'From {real}: <a href="{DOWNLOADS}/sources.txt">source and licence</a>.')
    return f'<p class="ig-download">{" ".join(sentences)}</p>'


def _tables(version: Version) -> dict[str, pd.DataFrame]:
    values = load(version.data)
    return {
        name: pd.DataFrame(value if np.ndim(value) == 2 else {name: value})
        for name in version.data
        if isinstance(value := values[name], pd.DataFrame | pd.Series | np.ndarray)
    }


def _file_name(version: Version, name: str, place: int) -> str:
    return f"{version.exercise.id}-{name}{f'-set-{place + 1}' if place else ''}.csv"
