"""From a formula and a table to the counts y and the design matrix X."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from .. import inputs
from ..families.family import Family
from ..families.mixed import MixedFamily
from ..messages import listing, name_rows, suggest
from .design import Columns, Design, resolve_names
from .formulas import (
    Terms,
    backtick_advice,
    read_formula,
    read_zero_formula,
    split_random_intercept,
)
from .linear import spans
from .mixed import Groups
from .objective import Rows
from .refusals import refuse_stray_text, refuse_too_many, standardise_or_refuse
from .sample import Offset, Sample, complete_rows, copies_of, each_copy
from .specification import Specification


def read_sample(specification: Specification, table: Any, scope: Mapping[str, Any]) -> Sample:
    """Check the data, leave out incomplete rows from every part at once, and build the arrays."""
    family, zero, exposure = specification.family, specification.zero, specification.exposure
    data = inputs.as_table(table).copy()  # so that later changes to the table cannot reach the fit
    formula, group = split_random_intercept(specification.formula)
    family = family if group is None else MixedFamily.of(family)
    cluster, frequency = specification.cluster, specification.frequency
    named = exposure, cluster, group, frequency
    others = tuple(name for name in data.columns if isinstance(name, str) and name not in named)
    response, predictors = read_formula(formula, others)
    others = tuple(name for name in others if name not in response.bare)
    sides = [response, predictors, *([] if zero is None else [read_zero_formula(zero, others)])]

    used, borrowed = _find_columns(sides, data, scope, f"{specification.formula} {zero}")
    if frequency is not None and frequency in [*used, *named[:-1]]:
        raise ValueError(f"'{frequency}' is the frequency, so it can have no other role.")
    columns, kept, missing = complete_rows(data, [*used, *named], frequency)
    copies = None if frequency is None else inputs.counts(columns[frequency])
    if not kept.any():
        gaps = listing(f"'{name}' is missing in {n:,}" for name, n in missing.items())
        cure = f": {gaps}. Fill in or leave out the emptiest column" if gaps else ""
        raise ValueError(f"The data have no complete rows to fit{cure}.")
    index = data.index if kept.all() else data.index[kept]

    def design(terms: Terms) -> Design:
        own = {name: columns[name] for name in columns if name in terms.bare + terms.inner}
        return _design(terms, own, borrowed, index, copies)

    name = response.bare[0] if response.bare else str(response.formula)
    worked_out = None if response.bare else design(response)
    y = read_counts(_worked_out(worked_out, index) if worked_out else columns[name], family)
    for terms in sides[1:]:
        refuse_stray_text(terms, columns, data)
    offset = Offset(() if exposure is None else (exposure,))
    log_exposure = offset.of(columns, len(y))

    designs = {"count": design(predictors)}
    if zero is not None:
        designs["zero"] = design(sides[2])
    elif family.zero_prefix:
        zero, designs["zero"] = "~" + specification.formula.split("~", 1)[1], designs["count"]
        # Longer watching clears a hurdle more often, and the predictors must not get the credit.
        varies = family.zero_follows_exposure and np.ptp(log_exposure) > 0
        if varies and not spans(designs["count"].matrix, log_exposure):
            zero += f" + {log_term(str(exposure))}"
            designs["zero"] = design(read_zero_formula(zero, others))
    groups = (
        None if group is None else _read_groups(columns[group], specification, designs["count"])
    )
    refuse_too_many(designs, family, len(y) if copies is None else int(copies.sum()))

    matrices = {part: made.matrix for part, made in designs.items()}
    steps = {"count": standardise_or_refuse(designs["count"], "formula")}
    if "zero" in designs:
        is_shared = designs["zero"] is designs["count"]
        steps["zero"] = (
            steps["count"] if is_shared else standardise_or_refuse(designs["zero"], "zero formula")
        )
    for part in family.extra:  # such as alpha, which is an intercept that all rows share
        matrices[part], steps[part] = np.ones((len(y), 1)), np.ones((1, 1))
    offsets = dict.fromkeys(matrices, np.zeros(len(y))) | {"count": log_exposure}
    return Sample(
        family=family,
        source=data,
        kept=kept,
        response=name,
        y=y,
        rows=Rows(matrices, offsets),
        designs=designs,
        offset=offset,
        steps=steps,
        worked_out=worked_out,
        zero=zero,
        clusters=None if cluster is None else pd.factorize(columns[cluster])[0],
        groups=groups,
        frequency=copies,
        n_dropped=int(copies_of(data, frequency)[~kept].sum()),
        missing=missing,
        borrowed=borrowed,
    )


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


def _find_columns(
    sides: list[Terms], data: pd.DataFrame, scope: Mapping[str, Any], text: str
) -> tuple[list[str], dict[str, Any]]:
    """Return the columns that the formulas use, and what they borrow from the caller."""
    used: list[str] = []
    borrowed: dict[str, Any] = {}
    for terms in sides:
        names, found = resolve_names(terms, data, scope)
        used, borrowed = used + names, borrowed | found
    if absent := [name for name in used if name not in data.columns]:
        advice = backtick_advice(text, tuple(map(str, data.columns)))
        raise ValueError(
            f"The data have no column '{absent[0]}'. {advice or suggest(absent[0], data.columns)}"
        )
    return used, borrowed


def _design(
    terms: Terms, columns: Columns, borrowed: dict, index: pd.Index, copies: np.ndarray | None
) -> Design:
    is_plain = set(terms.inner) <= set(terms.levels) and terms.called in ((), ("C",))
    if copies is None or is_plain:
        return Design(terms, columns, borrowed, index)
    # In a frequency table, center(x) or a spline depends on how often each value occurs.
    rows = each_copy(copies, f"'{terms.formula}' has terms to work out from all the rows")
    repeated = {name: values.iloc[rows] for name, values in columns.items()}
    first_copies = np.searchsorted(rows, np.arange(len(index)))
    return Design(terms, repeated, borrowed, index[rows]).take(first_copies)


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


def _worked_out(response: Design, index: pd.Index) -> pd.Series:
    if len(response.names) != 1:
        raise ValueError(f"The response '{response.terms.formula}' must be one column of counts.")
    return pd.Series(response.matrix[:, 0], index, name=response.names[0])
