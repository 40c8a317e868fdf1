"""`ig.fit`: from a formula and a table to a fitted model.

The map in this folder's __init__.py shows the way through a fit.
"""

from collections.abc import Mapping
from typing import Never

import pandas as pd
from numpy.typing import ArrayLike

from ..families import Family
from .reading import read_sample
from .result import Fit
from .specification import Specification, callers_names, find_family, refuse_other_options


def fit(
    formula: str,
    data: pd.DataFrame | Mapping[str, ArrayLike],
    family: str | Family = "poisson",
    *,
    zero: str | None = None,
    exposure: str | None = None,
    robust: bool = False,
    cluster: str | None = None,
    jackknife: bool = True,
    frequency: str | None = None,
    **others: Never,
) -> Fit:
    """Fit a count regression by maximum likelihood.

    Parameters
    ----------
    formula
        The count and its predictors, such as ``"catch ~ depth + site"``. One term may be a
        random intercept, as in ``"catch ~ depth + (1 | site)"``.
    data
        The table, from pandas or polars. Rows with a missing value in any column used are left
        out and counted.
    family
        One of poisson, quasipoisson, negbin, negbin1, truncated_poisson, truncated_negbin, zip,
        zinb, hurdle_poisson and hurdle_negbin.
    zero
        The predictors of the zero part, such as ``"~ site"``. By default, those of the count part
        and, in a hurdle, the log of the exposure.
    exposure
        The column of time, area or effort. Its log is added to the count part's predictor.
    robust
        Use sandwich standard errors, which do not rely on the family's variance.
    cluster
        The column that names groups of related rows. Gives cluster-robust standard errors.
    jackknife
        Base robust and cluster-robust errors on leaving out one row or group at a time (HC3).
        False gives the plain sandwich (HC0) that R and statsmodels print, which runs small.
    frequency
        The column that says how often each row occurred. The result is that of repeating the rows.

    Returns
    -------
    Fit
        The fitted model. Begin with its ``summary()``.

    Raises
    ------
    ValueError
        If the input cannot be fitted as it stands, or no maximum of the likelihood is reached.

    Examples
    --------
    >>> data = pd.DataFrame({"catch": [2, 4, 5, 7], "site": ["bay", "bay", "reef", "reef"]})
    >>> fit("catch ~ site", data).rate_ratios().rate_ratio.round(3).to_dict()
    {'site[T.reef]': 2.0}
    """
    refuse_other_options(others)
    family = find_family(family)
    specification = Specification(
        formula, family, zero, exposure, robust, cluster, jackknife, frequency
    )
    sample = read_sample(specification, data, callers_names())  # y and X
    return Fit(specification, sample)  # Making a Fit does the fitting: see result.py.
