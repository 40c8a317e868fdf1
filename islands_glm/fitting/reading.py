"""From a formula and a table to the counts y and the design matrix X."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from .. import inputs
from ..families.family import ByPart, Family
from ..messages import name_rows
from .design import Design
from .formulas import (
    read_zero_formula,
)
from .linear import spans
from .mixed import Groups
from .model import CompleteRows, Model, read_model
from .objective import Rows
from .refusals import refuse_stray_text, refuse_too_many, standardise_or_refuse
from .sample import Offset, Sample, copies_of
from .specification import Specification


def read_sample(specification: Specification, table: Any, scope: Mapping[str, Any]) -> Sample:
    """Check the data, and build the arrays that the fitter works on."""
    data = inputs.as_table(table).copy()  # so that later changes to the table cannot reach the fit
    model = read_model(specification, data)  # what stands on each side of the ~
    complete = CompleteRows(model, specification, data, scope)  # those with no missing value

    response, worked_out = _response(model, complete)
    y = read_counts(response, model.family)
    for terms in model.predictors:
        refuse_stray_text(terms, complete.columns, data)
    designs = {"count": complete.design(model.count)}  # Its matrix is X: 1s, then each predictor.

    # A plain Poisson model has no exposure, no zero part and no groups.
    offset = Offset(() if specification.exposure is None else (specification.exposure,))
    log_exposure = offset.of(complete.columns, len(y))
    zero = None
    if model.family.zero_prefix:
        zero, designs["zero"] = _zero_part(model, specification, complete, designs, log_exposure)
    groups = None
    if model.group is not None:
        groups = _read_groups(complete.columns[model.group], specification, designs["count"])

    refuse_too_many(designs, model.family, complete.size)
    cluster = specification.cluster
    return Sample(
        family=model.family,
        source=data,
        kept=complete.kept,
        response=model.name,
        y=y,
        rows=_rows(model.family, designs, log_exposure),
        designs=designs,
        offset=offset,
        scaling=_scaling(model.family, designs),  # chapter 3's x / 100, as a matrix
        worked_out=worked_out,
        zero=zero,
        clusters=None if cluster is None else pd.factorize(complete.columns[cluster])[0],
        groups=groups,
        frequency=complete.copies,
        n_dropped=int(copies_of(data, specification.frequency)[~complete.kept].sum()),
        missing=complete.missing,
        borrowed=complete.borrowed,
    )


def _zero_part(
    model: Model,
    specification: Specification,
    complete: CompleteRows,
    designs: dict[str, Design],
    log_exposure: np.ndarray,
) -> tuple[str | None, Design]:
    """Return the zero part's formula and design: by default, those of the count part."""
    if model.zero is not None:
        return specification.zero, complete.design(model.zero)
    zero = "~" + specification.formula.split("~", 1)[1]
    # Longer watching clears a hurdle more often, and the predictors must not get the credit.
    varies = model.family.zero_follows_exposure and np.ptp(log_exposure) > 0
    if varies and not spans(designs["count"].matrix, log_exposure):
        zero += f" + {log_term(str(specification.exposure))}"
        return zero, complete.design(read_zero_formula(zero, model.spare))
    return zero, designs["count"]


def _rows(family: Family, designs: dict[str, Design], log_exposure: np.ndarray) -> Rows:
    """Return each part's matrix and offset. A parameter such as alpha is a lone intercept."""
    matrices = {part: design.matrix for part, design in designs.items()}
    matrices |= {part: np.ones((len(log_exposure), 1)) for part in family.extra}
    offsets = dict.fromkeys(matrices, np.zeros(len(log_exposure))) | {"count": log_exposure}
    return Rows(matrices, offsets)


def _scaling(family: Family, designs: dict[str, Design]) -> ByPart:
    """Return the matrix that standardises each part's predictors, or refuse a redundant one."""
    scaling = {"count": standardise_or_refuse(designs["count"], "formula")}
    if designs.get("zero") is designs["count"]:
        scaling["zero"] = scaling["count"]
    elif "zero" in designs:
        scaling["zero"] = standardise_or_refuse(designs["zero"], "zero formula")
    return scaling | {part: np.ones((1, 1)) for part in family.extra}


def read_counts(values: pd.Series, family: Family) -> np.ndarray:
    """Return the response, if this model can describe it."""
    y = inputs.counts(values)
    if y.min() < family.lowest:
        raise ValueError(
            f"'{values.name}' is zero in {name_rows(values.index[y == 0])}, but a "
            "zero-truncated model is for counts that cannot be zero. Use a hurdle or an ordinary "
            "family, or keep only the positive counts."
        )
    if not y.any():
        raise ValueError(
            f"'{values.name}' is zero in every row used, so there is no rate to estimate. "
            "Check the column, or collect data with at least one event."
        )
    return y


def log_term(column: str) -> str:
    """Return the formula's term for the log of a column."""
    return f"np.log({column})" if column.isidentifier() else f"np.log(`{column}`)"


def _read_groups(column: pd.Series, specification: Specification, design: Design) -> Groups:
    name, (codes, labels) = str(column.name), pd.factorize(column, sort=True)
    if specification.robust or specification.cluster:
        raise ValueError(
            f"(1 | {name}) already allows for the groups, so leave out robust= and cluster=. "
            "For a second grouping, use R's glmmTMB or lme4, or Python's Bambi."
        )
    if len(labels) <= len(design.names) and spans(design.matrix, np.eye(len(labels))[codes]):
        raise ValueError(
            f"The other terms already give each of the {len(labels)} groups of '{name}' a mean of "
            f"its own, which leaves nothing for (1 | {name}) to measure. Take one or the other out."
        )
    return Groups(name, codes, np.asarray(labels))


def _response(model: Model, complete: CompleteRows) -> tuple[pd.Series, Design | None]:
    """Return the column before the ~, and how it was worked out if it is one such as I(a + b)."""
    if model.response.bare:
        return complete.columns[model.name], None
    design = complete.design(model.response)
    if len(design.names) != 1:
        raise ValueError(f"The response '{model.name}' must be one column of counts.")
    return pd.Series(design.matrix[:, 0], complete.index, name=design.names[0]), design
