"""The design: which column does what, which rows can be fitted, and an account of the rest."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import astuple, dataclass, field
from functools import cached_property
from os import PathLike
from typing import Any, Literal

import numpy as np
import pandas as pd

from islands_glm import inputs
from islands_glm.families import FAMILIES
from islands_glm.fitting import formulas
from islands_glm.fitting.design import Design, resolve_names
from islands_glm.fitting.reading import read_sample
from islands_glm.fitting.result import Fit
from islands_glm.fitting.specification import Specification
from islands_glm.messages import listing, name_rows, quote
from islands_glm.tools.tables.names import name_key

from .labels import natural_order
from .source import FileSource, FrameSource, Source
from .spelling import Speller, as_term, likely_names

MAX_LEVELS = 100
MAX_COEFFICIENTS = 200
MAX_DESIGN_CELLS = 20_000_000
MAX_ROWS = 2_000_000
MIN_ROWS = 5
NO_VALUE = "no value for"
DATE_OR_TIME = re.compile(
    r"\d{1,4}[-/. ](\d{1,2}|[^\W\d]{3,9})[-/. ]\d{2,4}([ T].*)?|\d+:\d\d(:\d\d)?( ?[apAP][mM])?"
)


@dataclass(frozen=True)
class Roles:
    """The columns that describe the design."""

    exposure: str | None = None
    group: str | None = None
    time: str | None = None
    frequency: str | Literal[False] | None = None


@dataclass
class Study:
    """The rows to be fitted, what each column is for, and what was left out."""

    source: Source
    data: pd.DataFrame
    formula: str
    zero: str | None
    exposure: str | None
    group: str | None
    time: str | None
    frequency: str | None
    response: str
    terms: list[formulas.Terms]  # of the count part, then of the zero part if it has its own
    scope: Mapping[str, Any]  # the caller's functions and constants, which a formula may use
    unused: list[str]
    code: list[str]
    interest: list[str] = field(default_factory=list)
    levels: dict[str, list] = field(default_factory=dict)  # of each category, baseline first
    dropped: dict[str, pd.Index] = field(default_factory=dict)  # rows, by reason

    @cached_property
    def rows(self) -> pd.DataFrame:
        """The data, with each row of a frequency table as often as it occurred."""
        if self.frequency is None:
            return self.data
        return self.data.iloc[np.repeat(np.arange(len(self.data)), self.copies.astype(int))]

    @property
    def copies(self) -> np.ndarray:
        """How many observations each row of the data stands for."""
        if self.frequency is None:
            return np.ones(len(self.data))
        return inputs.counts(self.data[self.frequency])

    @property
    def y(self) -> pd.Series:
        """The counts."""
        return self.rows[self.response].astype(float)

    @property
    def is_binary(self) -> bool:
        """Whether the outcome is only ever 0 or 1."""
        return bool(self.data[self.response].max() == 1)

    @property
    def predictors(self) -> list[str]:
        """The columns on the right of either formula."""
        factors = (f for side in self.terms for term in side.formula for f in term.factors)
        names = (name for factor in factors for name in columns_in(factor))
        return [name for name in dict.fromkeys(names) if name in self.data]

    @property
    def n_dropped(self) -> int:
        """How many rows could not be used."""
        return sum(map(len, self.dropped.values()))

    def drop(self, rows: pd.Series, reason: str) -> None:
        """Leave rows out, and remember why."""
        if rows.any():
            self.dropped[reason] = self.data.index[rows]
            self.data = self.data[~rows.to_numpy()]

    def fit(self, formula: str, family: str = "poisson", **options: Any) -> Fit:
        """`ig.fit` with this study's data and design."""
        data = options.pop("data", self.data)
        options = {"exposure": self.exposure, "frequency": self.frequency} | options
        specification = Specification(formula, FAMILIES[family], **options)
        return Fit(specification, read_sample(specification, data, self.scope))

    def add_column(self, name: str, code: str, values: Any) -> str:
        """Add a column, under a name that is free, with the code that makes it."""
        while name in self.data:
            name += "_"
        self.data = self.data.assign(**{name: values})
        self.code.append(f"data[{name!r}] = {code}")
        return name


def prepare(
    data: str | PathLike[str] | pd.DataFrame,
    formula: str,
    roles: Roles = Roles(),
    zero: str | None = None,
    interest: str | Sequence[str] | None = (),
    scope: Mapping[str, Any] = {},
    **reading: Any,
) -> Study:
    """Read and check everything that can be checked before a model is fitted."""
    sides = formula.split("~") if isinstance(formula, str) else []
    if len(sides) < 2 or not all(side.strip() for side in sides):
        raise ValueError(
            "The formula needs the count, a ~ and the predictors, all in one pair of quotation "
            'marks: "catch ~ depth + site". For no predictors, write "catch ~ 1".'
        )
    source: FileSource | FrameSource
    if isinstance(data, str | PathLike):
        expect = [*likely_names(formula, zero), *filter(None, astuple(roles))]
        source = FileSource(data, expect, **reading)
    else:
        source = FrameSource(inputs.as_table(data), reading.get("missing"), reading.get("rows"))

    speller = Speller(source.header)
    exposure, group, time, frequency = (speller.name(n) if n else None for n in astuple(roles))
    formula, random = formulas.split_random_intercept(speller.formula(formula))
    if random and group not in (None, random):
        raise ValueError(f"The groups are both {quote(random)} and {quote(group)}. Choose one.")
    group = group or random
    zero = speller.formula(zero if "~" in zero else f"~ {zero}") if zero else None
    names = tuple(speller.used.values())
    counted, *terms = formulas.read_formula(formula, names)
    terms += [formulas.read_zero_formula(zero, names)] if zero else []
    for side in [counted, *terms]:  # Find the columns that are named only inside Python code.
        for name in resolve_names(side, pd.DataFrame(columns=[*names, *source.header]), scope)[0]:
            speller.name(name)

    unused = [name for i, name in enumerate(source.header) if name and i not in speller.used]
    wrapped = {name for side in terms for name in _declared_categories(side)}
    table = source.read(speller.used, group, wrapped)
    response = counted.bare[0] if counted.bare else str(counted.formula)
    design = exposure, group, time, frequency
    study = Study(
        source, table, formula, zero, *design, response, terms, scope, unused, list(source.code)
    )
    _drop_incomplete(study)
    if not counted.bare:
        _work_out_counts(study, counted)
    _check_roles(study)
    if roles.frequency is None:
        _ask_about_frequencies(study)
    _check_counts(study)
    _settle_levels(study, wrapped)
    _check_size(study)
    for typed in [interest] if isinstance(interest, str) else interest or ():
        if not study.predictors or (name := speller.name(typed)) not in study.predictors:
            raise ValueError(f"{quote(typed)} is of interest, so put it in the formula too.")
        study.interest.append(name)
    return study


def columns_in(factor: Any) -> list[str]:
    """The names that a factor of a formula, such as ``np.log(x)``, reads."""
    is_code = factor.eval_method.value == "python"
    return formulas.names_in(factor.expr)[0] if is_code else [factor.expr]


def _declared_categories(side: formulas.Terms) -> list[str]:
    """The columns that C() takes whole, as in C(year) but not C(year > 1990)."""
    codes = [factor.expr for term in side.formula for factor in term.factors]
    return [
        name
        for name in side.levels
        if any(code.startswith((f"C({as_term(name)})", f"C({as_term(name)},")) for code in codes)
    ]


def _drop_incomplete(study: Study) -> None:
    gaps = study.data.isna()
    for name in gaps:
        if gaps[name].mean() > 0.5:
            raise ValueError(
                f"Column {quote(name)} is empty in most rows ({name_rows(gaps.index[gaps[name]])})."
                " Fill in every row, with 0 for none seen and with each label repeated; or delete "
                "the rows that were not surveyed. If its cells hold formulas, open the workbook "
                "in a spreadsheet and save it again."
            )
    for name in gaps:
        study.drop(study.data[name].isna(), f"{NO_VALUE} {quote(name)}")
    if study.dropped:
        study.code.append("data = data.dropna()")


def _work_out_counts(study: Study, counted: formulas.Terms) -> None:
    """Give a response such as I(males + females) a column of its own."""
    names, borrowed = resolve_names(counted, study.data, study.scope)
    columns = {name: inputs.column(study.data, name) for name in names}
    try:
        values = Design(counted, columns, borrowed, study.data.index).matrix[:, 0]
        study.data = study.data.assign(**{study.response: inputs.counts(pd.Series(values))})
    except ValueError:
        raise ValueError(
            "Put the raw counts before the ~: the model takes the log of the mean itself, and "
            "effort belongs in 'exposure'."
        ) from None


def _check_roles(study: Study) -> None:
    table, response, group = study.data, study.response, study.group
    if response in (study.exposure, group, study.time, study.frequency, *study.predictors):
        raise ValueError(f"{quote(response)} is the count, so it cannot have another role too.")
    if group in study.predictors:
        raise ValueError(
            f"{quote(group)} is both a predictor and the group. Keep it in the formula to compare "
            "a few particular groups, or as the group if they are a sample of many."
        )
    if study.time and (group or study.frequency):
        raise ValueError(
            "A frequency table has no time order, and errors by group already allow for the order "
            "within each group. Leave out 'time'."
        )
    for name in filter(None, (response, study.exposure, study.frequency)):
        if not pd.api.types.is_numeric_dtype(table[name]) and len(table):
            raise ValueError(
                f"{quote(name)} must hold numbers, but has {quote(table[name].iloc[0])} in "
                f"{name_rows(table.index[:1])}. Check that it is the column you meant."
                + " For an outcome of yes or no, write 1 and 0."
                * (table[name].nunique() == 2)
            )


def _ask_about_frequencies(study: Study) -> None:
    y = study.data[study.response]
    is_tally = len(y) >= 3 and y.iloc[0] <= 1 and bool((y.diff().iloc[1:] == 1).all())
    for name in study.unused:
        headed = name_key(name).rstrip(".") in ("freq", "frequency", "frequencies")
        if name in study.source.whole_numbers and (headed or is_tally):
            raise ValueError(
                f"Does {quote(name)} say how often each row occurred? If so, give "
                f"frequency={name!r} (--frequency). If each row is one observation, give "
                "frequency=False (--no-frequency)."
            )


def _check_counts(study: Study) -> None:
    if study.frequency and not study.copies.all():
        study.data = study.data[study.copies > 0]
        study.code.append(f"data = data[data[{study.frequency!r}] > 0]")
    if study.exposure:
        idle = (study.data[study.exposure] == 0) & (study.data[study.response] == 0)
        study.drop(idle, f"{quote(study.exposure)} is 0, so nothing could have been counted")
        if idle.any():
            study.code.append(f"data = data[data[{study.exposure!r}] > 0]")
    if not MIN_ROWS <= study.copies.sum() <= MAX_ROWS:
        raise ValueError(
            f"A report needs at least {MIN_ROWS} complete rows and at most {MAX_ROWS:,}, and there "
            f"are {study.copies.sum():,.0f}. Use ig.fit directly."
        )
    y = inputs.counts(inputs.column(study.data, study.response))
    if y.min() == y.max():
        raise ValueError(
            f"{quote(study.response)} is {y[0]:g} in every row, so there is nothing to explain. "
            "Check that it is the column of counts."
        )


def _settle_levels(study: Study, wrapped: set[str]) -> None:
    for name in study.predictors:
        column = study.data[name]
        if name not in wrapped and (
            pd.api.types.is_any_real_numeric_dtype(column)
            or (inputs.is_time(column) and all(name not in side.bare for side in study.terms))
        ):
            continue
        if name not in wrapped and DATE_OR_TIME.fullmatch(str(column.iloc[0])):
            raise ValueError(
                f"Column {quote(name)} holds dates or times, such as {quote(column.iloc[0])}. "
                "For a trend, add a column of numbers, such as the day of the study. "
                f"To compare a few occasions, write C({name})."
            )
        if column.nunique() > MAX_LEVELS:
            raise ValueError(
                f"{quote(name)} has {column.nunique():,} different labels, and the limit for a "
                f"predictor is {MAX_LEVELS}. If it names sites, animals or broods, take it out of "
                "the formula and give it as the option 'group'. Otherwise merge some labels."
            )
        usual = pd.factorize(column, sort=True)[1].tolist()
        is_text = not inputs.is_categories(column) and all(isinstance(v, str) for v in usual)
        order = natural_order(usual) if is_text else list(usual)
        # Against a baseline with no events, every other level's ratio would be infinite.
        with_events = set(column[study.data[study.response] > 0].unique())
        first = next(i for i, level in enumerate(order) if level in with_events)
        if first and column.dtype != bool:
            order.insert(0, order.pop(first))
            study.source.notes.append(
                f"The baseline of {quote(name)} is {quote(order[0])}, because nothing was counted "
                f"in {listing(map(quote, order[1 : first + 1]))}."
            )
        study.levels[name] = order
        if order != usual:
            study.data = study.data.assign(**{name: pd.Categorical(column, order)})
            study.code.append(f"data[{name!r}] = pd.Categorical(data[{name!r}], {order!r})")


def _check_size(study: Study) -> None:
    def width(factor: Any) -> int:
        return max([1, *(len(study.levels.get(name, "")) - 1 for name in columns_in(factor))])

    rows = study.copies.sum()
    for side in study.terms:
        size = sum(math.prod(map(width, term.factors)) for term in side.formula)
        if size > MAX_COEFFICIENTS or size * rows > MAX_DESIGN_CELLS:
            raise ValueError(
                f"The model has {size:,} coefficients and {rows:,.0f} rows. A report's "
                f"limits are {MAX_COEFFICIENTS} coefficients, and {MAX_DESIGN_CELLS:,} for rows "
                "times coefficients. Merge labels, drop interactions, or use ig.fit directly."
            )
