"""Do neighbouring rows have residuals alike? If so, cut the series into blocks to cluster by."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import stats

from islands_glm.analysis.residual import residuals
from islands_glm.fitting.result import Fit
from islands_glm.messages import name_rows, quote

from .study import Study

FEWEST_TIMES = 15
SMALLEST_CORRELATION = 0.1  # any less widens a standard error by under a tenth
FALSE_ALARMS = 0.01
FEWEST_BLOCKS, MOST_BLOCKS = 5, 30


class Series(NamedTuple):
    """An order of the rows in which the residuals follow each other."""

    correlation: float
    order: str  # in words
    times: np.ndarray
    code: str  # that gives the times

    def add_blocks(self, study: Study) -> str:
        """Add a column of long blocks, which are nearly independent, and return its name."""
        steps = pd.Series(self.times).rank(method="dense")
        blocks = int(np.clip(np.sqrt(steps.max() / 2), FEWEST_BLOCKS, MOST_BLOCKS))
        code = f"pd.cut({self.code}.rank(method='dense'), {blocks}, labels=False)"
        return study.add_column("block", code, pd.cut(steps, blocks, labels=False).to_numpy())


def find_series(study: Study, model: Fit) -> Series | None:
    """The first likely time order in which each residual predicts the next."""
    if study.group or study.frequency:
        return None
    errors = residuals(model, "pearson").reset_index(drop=True)
    for order, times, code in _orders(study):
        by_time = errors.groupby(times)
        e = (by_time.sum() / np.sqrt(by_time.size())).to_numpy()
        products = (e[1:] - e.mean()) * (e[:-1] - e.mean())
        if len(e) < FEWEST_TIMES or not products.any():
            continue
        correlation = products.sum() / (len(e) * e.var())
        # The second standard error holds when some stretches vary more than others.
        z = min(correlation * np.sqrt(len(e)), products.sum() / np.linalg.norm(products))
        if correlation > SMALLEST_CORRELATION and stats.norm.sf(z) < FALSE_ALARMS:
            return Series(correlation, order, times, code)
    return None


def _orders(study: Study) -> list[tuple[str, np.ndarray, str]]:
    """The named time; else any predictor that numbers the rows, and the table's own order."""
    data = study.data
    if study.time:
        return [(f"in order of {quote(study.time)}", *_times(data[study.time]))]
    numbers = data[study.predictors].select_dtypes("number")
    orders = [
        (f"in order of {quote(name)}", *_times(values))
        for name, values in numbers.items()
        if values.is_unique and values.sort_values().diff().round(6).nunique() <= 5
    ]
    effort = data[study.exposure] if study.exposure else 1
    if not (_is_sorted(study.y) or _is_sorted(study.y / effort)):
        places = np.arange(len(data))
        orders.append(("in the table's order", places, "pd.Series(range(len(data)), data.index)"))
    return orders


def _times(values: pd.Series) -> tuple[np.ndarray, str]:
    code = f"data[{values.name!r}]"
    if values.dtype.kind in "iufmM" or isinstance(
        values.dtype, pd.CategoricalDtype | pd.PeriodDtype
    ):
        return values.rank(method="dense").to_numpy(), code
    dates = pd.to_datetime(values, format="ISO8601", errors="coerce")
    if dates.isna().any():
        bad = values[dates.isna()]
        raise ValueError(
            f"{quote(values.name)} has {quote(bad.iloc[0])} in {name_rows(bad.index[:1])}. A time "
            "must be a number, or a date written like 2024-05-31."
        )
    return dates.to_numpy(), f"pd.to_datetime({code}, format='ISO8601')"


def _is_sorted(y: pd.Series) -> bool:
    """Whether the rows were sorted by their counts, perhaps within groups."""
    signs = np.sign(np.diff(y))
    changes = np.count_nonzero(signs)
    if_shuffled = len(y) * (1 - (y.value_counts(normalize=True) ** 2).sum())
    return bool(abs(signs.sum()) > 2 * np.sqrt(changes) or changes < if_shuffled / 2)
