"""Predictors that cannot be fitted as they stand, each refused with its cause."""

import numpy as np
import pandas as pd

from .. import inputs
from ..families.family import Family
from ..messages import listing
from .design import MOST_COLUMNS, Columns, Design
from .formulas import (
    Terms,
)
from .linear import directions


def refuse_stray_text(terms: Terms, columns: Columns, data: pd.DataFrame) -> None:
    for name in terms.bare:
        # A column that the user made categorical is meant as categories, whatever it holds.
        if inputs.is_categories(columns[name]) and not inputs.is_categories(data[name]):
            inputs.refuse_numbers_as_text(columns[name])


def refuse_too_many(designs: dict[str, Design], family: Family, rows: int) -> None:
    for design in designs.values():
        if not design.names:
            raise ValueError(
                "A formula needs at least one term. For an intercept alone, use '~ 1'."
            )
    size = sum(len(design.names) for design in designs.values()) + len(family.extra)
    if size + family.quasi > rows or size > MOST_COLUMNS:
        widest = max(
            (term for design in designs.values() for term in design.spec.structure),
            key=lambda term: len(term.columns),
        )
        culprit = f" '{widest.term}' alone has {len(widest.columns):,}." * (len(widest.columns) > 1)
        limit = f"only {rows:,} complete rows" if rows <= size else f"the limit is {MOST_COLUMNS:,}"
        raise ValueError(
            f"The model has {size + family.quasi:,} parameters, and {limit}.{culprit} "
            "Use fewer terms or merge levels."
        )


def standardise_or_refuse(design: Design, where: str) -> np.ndarray:
    """Return the standardised directions of a design, or refuse a column that is redundant."""
    standardised, null_space = directions(design.matrix)
    if not null_space.size:
        return standardised
    # Blame the first column that the ones before it can already make.
    low, high = 0, len(design.names)
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (
            (low, middle)
            if directions(design.matrix[:, :middle]).null_space.size
            else (middle, high)
        )
    name, values = design.names[low], design.matrix[:, low]
    tied = np.flatnonzero(directions(design.matrix[:, :high]).null_space[:low].any(axis=1))
    if not values.any():
        fault = "is 0 in every row used (for categories: no row has that combination)"
    elif np.ptp(values) == 0:
        fault = "has the same value in every row used"
    else:
        fault = "can be worked out from " + listing(f"'{design.names[i]}'" for i in tied)
    raise ValueError(
        f"'{name}' {fault}, so its effect cannot be estimated. Take it out of the {where} or "
        "merge levels. For powers of a number far from 0, use poly(x, 2) or center(x). "
        "For a natural spline beside an intercept, use ns(x, 3)."
    )
