"""Rate ratios and odds ratios, each with a label that says what is compared with what."""

import re
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from islands_glm.families import FAMILIES
from islands_glm.fitting.formulas import read_zero_formula
from islands_glm.fitting.result import Fit
from islands_glm.messages import format_p, listing

from .study import Study, column_in

# Below this many groups, cluster-robust errors can come out far too small by chance.
FEW_GROUPS = 20
DOUBLING = {"log": np.log(2), "log2": 1.0, "log10": np.log10(2)}


@dataclass(frozen=True)
class Contrast:
    """What one coefficient compares."""

    label: str
    phrase: str = ""  # the same within a sentence; empty if the ratio cannot stand alone
    step: float = 1.0
    unit_label: str = ""  # for the same coefficient with a step of 1, if that is worth showing


@dataclass(frozen=True)
class Ratio:
    """One row of a table of ratios."""

    contrast: Contrast
    value: float
    lower: float
    upper: float
    p_value: float

    def _write(self, number: float) -> str:
        if number in (0, np.inf):
            return "0" if number == 0 else "infinity"
        if not 0.01 <= number < 1e5:
            return f"{number:.2g}"
        # Enough decimals to tell the limits apart, as with 1.007 to 1.011.
        width = self.upper - self.lower
        decimals = int(np.clip(1 - np.log10(width) + 0.5, 2, 7)) if 0 < width < np.inf else 2
        return f"{number:,.{decimals if number < 100 else 0}f}"

    @property
    def estimate(self) -> str:
        """The ratio, written out."""
        return "not estimable" if np.isnan(self.value) else self._write(self.value)

    @property
    def interval(self) -> str:
        """The 95% interval, written out; empty if there is none."""
        if np.isnan([self.lower, self.upper]).any():
            return ""
        return f"{self._write(self.lower)} to {self._write(self.upper)}"

    @property
    def p(self) -> str:
        """The p-value, written out; empty if there is none."""
        return "" if np.isnan(self.p_value) else format_p(self.p_value)


class Ratios:
    """The ratios of one part of a model, and the code that gives them."""

    def __init__(self, study: Study, model: Fit, kind: str = "rate", quick: bool = False) -> None:
        prefix = str(FAMILIES[model.family].zero_prefix) if kind == "odds" else ""
        formula = str(model.zero) if prefix else "~" + model.formula.split("~")[1]
        terms = model.design_matrices()[bool(prefix)]
        assert terms is not None
        names = [name for name in terms.columns if name != "Intercept"]
        contrasts = _contrasts(study, formula, names)
        self.contrasts = {prefix + name: contrasts.get(name, Contrast(name)) for name in names}
        self._call, self._model = f"{kind}_ratios", model
        self.cautious = model.n_clusters is not None and model.n_clusters < FEW_GROUPS
        steps = {name: c.step for name, c in self.contrasts.items() if c.step != 1}
        self._per = {"per": steps} if steps else {}
        # Only the profile likelihood gives a limit at an edge. If it is lost, there is none.
        wanted = not quick and prefix != "inflate_"
        self.profiled = [name for name in model.boundary if wanted and name in self.contrasts]
        try:
            self.table = self._tabulate({})
        except ValueError:
            self.profiled = []
            self.table = self._tabulate({})
        self.stepped = self._tabulate(self._per) if steps else self.table

    def _tabulate(self, options: dict[str, Any]) -> pd.DataFrame:
        ratios = getattr(self._model, self._call)(**options)
        if self.cautious:
            ordinary = getattr(self._ordinary, self._call)(**options)
            ratios = ratios.mask(ordinary["upper"] > ratios["upper"], ordinary, axis=0)
        if self.profiled:
            profile = getattr(self._ordinary, self._call)(method="profile", **options)
            ratios.update(profile.loc[self.profiled])
        return ratios

    @cached_property
    def _ordinary(self) -> Fit:
        return self._model.refit(cluster=None, robust=False) if self._model.robust else self._model

    def rows(self, units_too: bool = False) -> list[Ratio]:
        """A row for each coefficient, and if asked another for each step of one unit."""
        rows = []
        for name, contrast in self.contrasts.items():
            shown = [(contrast, self.stepped)]
            if units_too and contrast.unit_label:
                shown.append((Contrast(contrast.unit_label), self.table))
            for each, table in shown:
                value, lower, upper, _, p_value = table.loc[[name]].to_numpy()[0]
                rows.append(Ratio(each, value, lower, upper, p_value))
        return rows

    @property
    def code(self) -> list[str]:
        """Python that leaves the stepped table in ``rate_ratios`` or ``odds_ratios``."""
        name, per = self._call, [f"per={steps!r}" for steps in self._per.values()]
        call = f"{name}({', '.join(per)})"
        ordinary = "model.refit(cluster=None, robust=False)" if self._model.robust else "model"
        lines = [f"{name} = model.{call}"]
        if self.cautious:
            lines += [
                f"ungrouped = {ordinary}.{call}",
                f"wider = ungrouped['upper'] > {name}['upper']",
                f"{name} = {name}.mask(wider, ungrouped, axis=0)",
            ]
        if self.profiled:
            options = ", ".join(["method='profile'", *per])
            lines += [
                f"profile = {ordinary}.{name}({options})",
                f"{name}.update(profile.loc[{self.profiled!r}])",
            ]
        return [*lines, f"print({name})"]


def _contrasts(study: Study, formula: str, names: list[str]) -> dict[str, Contrast]:
    """Describe the coefficients that follow the usual patterns; the rest keep their names."""
    side = read_zero_formula(formula, tuple(study.data.columns))
    terms = [[f.expr for f in term.factors] for term in side.formula if str(term) != "1"]
    codes = {code: column_in(code, study) for term in terms for code in term}
    parts, at_rest = {}, {}
    for code, column in codes.items():
        shared = sum(other == column for other in codes.values()) > 1
        parts[code], at_rest[code] = _factor(study, code, column, names, shared)

    contrasts = {}
    for term in terms:
        partners = [c for other in terms if set(term) < set(other) for c in other if c not in term]
        held = listing(dict.fromkeys(at_rest[code] for code in partners))
        when = f", when {held}" if held else ""
        for combination in product(*(parts[code].items() for code in term)):
            name, (first, *rest) = ":".join(n for n, _ in combination), [c for _, c in combination]
            step = float(np.prod([c.step for c in (first, *rest)]))
            if rest:
                label = " × ".join(f"({c.label})" for c in (first, *rest))
                contrasts[name] = Contrast(f"ratio of ratios: {label}{when}", step=step)
            else:
                texts = [text and text + when for text in (first.phrase, first.unit_label)]
                contrasts[name] = Contrast(first.label + when, texts[0], step, texts[1])
    return contrasts


def _factor(
    study: Study, code: str, column: str | None, names: list[str], shared: bool
) -> tuple[dict[str, Contrast], str]:
    """The contrasts of one factor by coefficient name, and its value when they are all 0."""
    if column in study.levels and code in names and study.data[column].dtype == bool:
        phrase = f"where {column} was true rather than false"
        return {code: Contrast(f"{column}: True against False", phrase)}, f"{column} is False"
    if column in study.levels:
        dummies = {f"{code}[T.{level}]": level for level in study.levels[column]}
        absent = [level for dummy, level in dummies.items() if not any(dummy in n for n in names)]
        if len(absent) != 1:
            return {}, f"{column} is at its baseline"
        return {
            dummy: Contrast(
                f"{column}: {level} against {absent[0]}",
                f"where {column} was {level} rather than {absent[0]}",
            )
            for dummy, level in dummies.items()
        }, f"{column} is {absent[0]}"
    plain, logged = code.replace("`", ""), re.fullmatch(r"(?:np\.)?(log\d*)\((\w+|`.+`)\)", code)
    if pieces := [name for name in names if re.fullmatch(rf"{re.escape(code)}\[\d+\]", name)]:
        return {name: Contrast(f"{name} (one term of a curve)") for name in pieces}, f"{plain} is 0"
    if shared:
        contrast = Contrast(f"{plain} (one term of a curve)")
    elif logged and logged[1] in DOUBLING:
        step = float(DOUBLING[logged[1]])
        contrast = Contrast(f"{column}, per doubling", f"for each doubling of {column}", step)
    elif code == column and study.data[column].nunique() == 2 and np.ptp(study.data[column]) == 1:
        low = study.data[column].min()
        contrast = Contrast(
            f"{column}: {low + 1:g} against {low:g}",
            f"where {column} was {low + 1:g} rather than {low:g}",
        )
    elif code == column:
        # A round step of about one standard deviation.
        spread = study.data[column].std()
        step = 1.0 if 0.1 < spread < 5 else float(10 ** np.round(np.log10(spread) - 0.2))
        size = np.format_float_positional(step, trim="-")
        unit_label = f"{column}, per 1" if step > 1 else ""
        phrase = f"for each increase of {size} in {column}"
        contrast = Contrast(f"{column}, per {size}", phrase, step, unit_label)
    else:
        contrast = Contrast(f"{plain}, per 1", f"for each increase of 1 in {plain}")
    return {code: contrast}, f"{plain} is 0"
