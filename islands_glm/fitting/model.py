"""What a call of `ig.fit` asks for, and the rows of the table that can supply it."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from .. import inputs
from ..families.family import Family
from ..families.mixed import MixedFamily
from ..messages import listing, suggest
from .design import Design, resolve_names
from .formulas import (
    Terms,
    backtick_advice,
    read_formula,
    read_zero_formula,
    split_random_intercept,
)
from .sample import complete_rows, each_copy
from .specification import Specification


@dataclass(frozen=True)
class Model:
    """The formulas, taken apart. A dot in one stands for the `spare` columns."""

    family: Family
    response: Terms
    count: Terms
    zero: Terms | None
    group: str | None
    spare: tuple[str, ...]

    @property
    def name(self) -> str:
        """What the response is called."""
        return self.response.bare[0] if self.response.bare else str(self.response.formula)

    @property
    def predictors(self) -> list[Terms]:
        """The right-hand sides."""
        return [self.count] if self.zero is None else [self.count, self.zero]


def read_model(specification: Specification, data: pd.DataFrame) -> Model:
    formula, group = split_random_intercept(specification.formula)
    family = specification.family if group is None else MixedFamily.of(specification.family)
    taken = specification.exposure, specification.cluster, group, specification.frequency
    spare = tuple(name for name in data.columns if isinstance(name, str) and name not in taken)
    response, count = read_formula(formula, spare)
    spare = tuple(name for name in spare if name not in response.bare)
    zero = None if specification.zero is None else read_zero_formula(specification.zero, spare)
    return Model(family, response, count, zero, group, spare)


class CompleteRows:
    """The columns that a model uses, without the rows where any of them is missing."""

    def __init__(
        self,
        model: Model,
        specification: Specification,
        data: pd.DataFrame,
        scope: Mapping[str, Any],
    ) -> None:
        text, frequency = f"{specification.formula} {specification.zero}", specification.frequency
        used, self.borrowed = _find_columns([model.response, *model.predictors], data, scope, text)
        names = [*used, specification.exposure, specification.cluster, model.group]
        if frequency is not None and frequency in names:
            raise ValueError(f"'{frequency}' is the frequency, so it can have no other role.")
        self.columns, self.kept, self.missing = complete_rows(data, [*names, frequency], frequency)
        self.copies = None if frequency is None else inputs.counts(self.columns[frequency])
        if not self.kept.any():
            gaps = listing(f"'{name}' is missing in {n:,}" for name, n in self.missing.items())
            cure = f": {gaps}. Fill in or leave out the emptiest column" if gaps else ""
            raise ValueError(f"The data have no complete rows to fit{cure}.")
        self.index = data.index if self.kept.all() else data.index[self.kept]
        self.size = len(self.index) if self.copies is None else int(self.copies.sum())

    def design(self, terms: Terms) -> Design:
        """Return the design matrix of one side of a formula."""
        own = {name: v for name, v in self.columns.items() if name in terms.bare + terms.inner}
        is_plain = set(terms.inner) <= set(terms.levels) and terms.called in ((), ("C",))
        if self.copies is None or is_plain:
            return Design(terms, own, self.borrowed, self.index)
        # In a frequency table, center(x) or a spline depends on how often each value occurs.
        rows = each_copy(self.copies, f"'{terms.formula}' has terms to work out from all the rows")
        repeated = {name: values.iloc[rows] for name, values in own.items()}
        first_copies = np.searchsorted(rows, np.arange(len(self.index)))
        return Design(terms, repeated, self.borrowed, self.index[rows]).take(first_copies)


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
