"""Which comparisons to ask `ig.contrast` for, and what to call their answers."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

from islands_glm.analysis.contrasts import contrast
from islands_glm.fitting.result import Fit

from .study import Study, columns_in

MOST_GROUPS = 12
MOST_SIMPLE_EFFECTS = 60
COLUMNS = ["predictor", "comparison", "within", "estimate", "lower", "upper", "p_value"]


def in_figures(value: Any) -> str:
    """A value of a predictor, as a sentence gives it."""
    if not isinstance(value, float):
        return str(value)
    digits = max(4, len(f"{abs(value):.0f}") + 1)
    return np.format_float_positional(value, digits, fractional=False, trim="-").replace("-", "−")


@dataclass(frozen=True)
class Question:
    """One call of `ig.contrast`."""

    variable: str
    values: tuple[Any, ...]
    kind: str  # "levels" against the first; "steps" from each to the next; "slope" for any step
    by: str | None = None
    by_name: str = ""

    @property
    def code(self) -> str:
        """The arguments after the model."""
        return f"{self.variable!r}, {list(self.values)!r}" + f", by={self.by!r}" * bool(self.by)

    def ask(self, model: Fit) -> pd.DataFrame:
        """The model's answer, with each row described."""
        table, first = contrast(model, self.variable, self.values, by=self.by), self.values[0]
        pairs = (
            [(first, v) for v in self.values] if self.kind == "levels" else pairwise(self.values)
        )
        wanted = set(pairs)
        table = table[
            [pair in wanted for pair in zip(table["against"], table["value"], strict=True)]
        ]
        names = [
            f"per {in_figures(float(new - old))}"
            if self.kind == "slope"
            else f"{in_figures(new)} against {in_figures(old)}"
            for new, old in zip(table["value"], table["against"], strict=True)
        ]
        groups = table.iloc[:, 0]
        within = [f"{self.by_name} was {in_figures(g)}" if self.by else "" for g in groups]
        return table.assign(predictor=self.variable, comparison=names, within=within)[COLUMNS]


def terms_with(model: Fit, name: str) -> list[Any]:
    """The terms of either part that read a column."""
    terms = [term for design in model.sample.designs.values() for term in design.terms.formula]
    return [t for t in dict.fromkeys(terms) if any(name in columns_in(f) for f in t.factors)]


def partners(model: Fit, name: str) -> list[str]:
    """The predictors that interact with one."""
    names = {n for term in terms_with(model, name) for f in term.factors for n in columns_in(f)}
    return [other for other in model.sample.predictors if other in names - {name}]


def questions(study: Study, model: Fit) -> Iterator[Question]:
    """For each predictor of interest, its overall effect and then its effect within groups."""
    for name in study.interest or study.predictors:
        if name == study.exposure or name not in model.sample.predictors:
            continue
        values, kind = _values(study, model, name)
        yield Question(name, values, kind)
        for other in partners(model, name):
            groups = study.data[other].nunique()
            if groups > MOST_GROUPS and other not in study.levels:
                yield Question(name, values, kind, _thirds(study, other), other)
            elif groups * (len(values) - 1) <= MOST_SIMPLE_EFFECTS:
                yield Question(name, values, kind, other, other)


def _values(study: Study, model: Fit, name: str) -> tuple[tuple[Any, ...], str]:
    """Values that occur in the data."""
    column, terms = study.rows[name], terms_with(model, name)
    if name in study.levels:
        baseline = _baseline(study, model, name)
        return (baseline, *(level for level in study.levels[name] if level != baseline)), "levels"
    is_straight = all(f.expr == name for t in terms for f in t.factors if name in columns_in(f))
    shares = [0.25, 0.75] if is_straight else [0.1, 0.5, 0.9]
    values = column.quantile(shares, interpolation="nearest").drop_duplicates().tolist()
    if len(values) < 2 or column.nunique() == 2:  # most rows share one value
        usual = column.mode().tolist()[0]
        other = column[column != usual].quantile([0.5], interpolation="nearest").tolist()[0]
        return tuple(sorted([usual, other])), "steps"
    if is_straight and not partners(model, name) and model.objective.family.zeros == "plain":
        # Every step of one size has the same ratio, so take a round one near a standard deviation.
        spread = column.std()
        step = 1.0 if 0.5 < spread < 5 else float(10 ** np.round(np.log10(spread) - 0.2))
        return (values[0], values[0] + step), "slope"
    return tuple(values), "steps"


def _baseline(study: Study, model: Fit, name: str) -> Any:
    """The level that the formula codes as all zeros, if there is one; otherwise the first."""
    design = model.sample.designs["count"]
    for term in terms_with(model, name):
        _, places = design.term_columns.get(frozenset(f.expr for f in term.factors), ("", []))
        uncoded = np.flatnonzero(~design.matrix[:, places].any(axis=1))
        levels = study.data[name].iloc[uncoded].drop_duplicates().tolist()
        if len(term.factors) == len(levels) == 1:
            return levels[0]
    return study.levels[name][0]


def _thirds(study: Study, name: str) -> str:
    """Add a column that cuts a number into thirds, each named by its range."""
    values, label = study.data[name], f"{name} in thirds"
    if label in study.data and label not in study.source.header:
        return label
    cuts = study.rows[name].quantile([1 / 3, 2 / 3], interpolation="lower").unique()
    edges = [float(values.min() - 1), *map(float, cuts[cuts < values.max()]), float(values.max())]
    ranges = values.groupby(pd.cut(values, edges, labels=False).to_numpy()).agg(["min", "max"])
    names = [
        " to ".join(dict.fromkeys(map(in_figures, ends)))
        for ends in ranges.to_numpy(float).tolist()
    ]
    code = f"pd.cut(data[{name!r}], {edges!r}, labels={names!r})"
    return study.add_column(label, code, pd.cut(values, edges, labels=names))
