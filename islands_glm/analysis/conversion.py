"""The door to the diagnostics: whatever was fitted comes in as a `Fit`."""

from typing import Any

from ..fitting.result import Fit

# A Fit, or a statsmodels Poisson or negative binomial result.
Model = Any


def as_fit(model: Model, *, row_by_row: bool = True) -> Fit:
    """Return the model as a `Fit`, with a frequency table's rows written out unless not needed."""
    if isinstance(model, Fit):
        return model.row_by_row if row_by_row else model
    if type(model).__module__.startswith("statsmodels."):
        # Imported here because statsmodels takes seconds to load.
        from .statsmodels_results import from_statsmodels

        return from_statsmodels(model)
    raise ValueError(
        "Expected a fitted model, from ig.fit or from statsmodels' Poisson or negative binomial "
        f"regression, but got a {type(model).__name__}."
    )
