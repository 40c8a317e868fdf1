"""Turn a table and a formula into rows that are ready to fit, with an account of the rest."""

import math
import re
from dataclasses import dataclass, field
from os import PathLike

import pandas as pd

from islands_glm import inputs
from islands_glm.fitting.formulas import Terms, read_formula, read_zero_formula
from islands_glm.messages import listing, name_rows, quote
from islands_glm.tools.tables.missing import Missing
from islands_glm.tools.tables.table import Rows

from .source import FileSource, FrameSource, Source
from .spelling import Speller, likely_names

MAX_LEVELS = 100
MAX_COEFFICIENTS = 200
MAX_DESIGN_CELLS = 20_000_000
MIN_ROWS = 5
NO_VALUE = "no value for"
DATE_OR_TIME = re.compile(
    r"\d{1,4}[-/. ](\d{1,2}|[^\W\d]{3,9})[-/. ]\d{2,4}([ T].*)?|\d+:\d\d(:\d\d)?( ?[apAP][mM])?"
)


@dataclass
class Study:
    """The rows to be fitted, what each column is for, and what was left out."""

    source: Source
    data: pd.DataFrame
    formula: str
    zero: str | None
    exposure: str | None
    group: str | None
    response: str
    terms: list[Terms]  # of the count part, then of the zero part if it has its own
    unused: list[str]
    levels: dict[str, list] = field(default_factory=dict)  # of each category, baseline first
    dropped: dict[str, pd.Index] = field(default_factory=dict)  # rows, by reason
    code: list[str] = field(default_factory=list)

    @property
    def y(self) -> pd.Series:
        """The counts."""
        return self.data[self.response]

    @property
    def predictors(self) -> list[str]:
        """The columns on the right of either formula."""
        names = (name for side in self.terms for name in (*side.bare, *side.inner))
        return [name for name in dict.fromkeys(names) if name in self.data]

    @property
    def n_dropped(self) -> int:
        """How many observations could not be used."""
        return sum(map(len, self.dropped.values()))

    def drop(self, rows: pd.Series, reason: str) -> None:
        """Leave rows out, and remember why."""
        if rows.any():
            self.dropped[reason] = self.data.index[rows]
            self.data = self.data[~rows.to_numpy()]


def prepare(
    data: str | PathLike[str] | pd.DataFrame,
    formula: str,
    exposure: str | None = None,
    zero: str | None = None,
    group: str | None = None,
    sheet: str | None = None,
    decimal: str | None = None,
    missing: Missing = None,
    rows: Rows = None,
) -> Study:
    """Read and check everything that can be checked before a model is fitted."""
    if not isinstance(formula, str) or not re.fullmatch(r"[^~]*[^~\s]\s*~\s*[^~\s][^~]*", formula):
        raise ValueError(
            "The formula needs the count, a ~ and the predictors, all in one pair of quotation "
            'marks: "catch ~ depth + site". For no predictors, write "catch ~ 1".'
        )
    expect = [*likely_names(formula, zero), *filter(None, (exposure, group))]
    if not isinstance(data, pd.DataFrame | str | PathLike):
        raise ValueError(f"Give a file's path or a DataFrame, not a {type(data).__name__}.")
    source = (
        FrameSource(data, missing, rows)
        if isinstance(data, pd.DataFrame)
        else FileSource(data, expect, missing, rows=rows, sheet=sheet, decimal=decimal)
    )
    speller = Speller(source.header)
    formula = speller.formula(formula)
    zero = speller.formula(zero if "~" in zero else f"~ {zero}") if zero else None
    exposure, group = (speller.name(name) if name else None for name in (exposure, group))
    names = tuple(speller.used.values())
    counted, *terms = read_formula(formula, names)
    terms += [read_zero_formula(zero, names)] if zero else []
    if not counted.bare:
        raise ValueError(
            "Put the column of raw counts before the ~, with nothing done to it: the model takes "
            "the log of the mean itself, and effort belongs in 'exposure'."
        )
    if not any(str(term) == "1" for term in terms[0].formula):
        raise ValueError("Ratios need a baseline, so take the '- 1' or '0 +' out of the formula.")
    response, wrapped = counted.bare[0], {name for side in terms for name in side.levels}
    unused = [name for i, name in enumerate(source.header) if name and i not in speller.used]
    table = source.read(speller.used, group, wrapped)
    study = Study(source, table, formula, zero, exposure, group, response, terms, unused)
    study.code = list(source.code)
    _check_roles(study)
    _drop_incomplete(study)
    _settle_levels(study, wrapped)
    _check_size(study)
    return study


def _check_roles(study: Study) -> None:
    table, response, exposure, group = study.data, study.response, study.exposure, study.group
    if response in (exposure, group, *study.predictors):
        raise ValueError(f"{quote(response)} is the count, so it cannot have another role too.")
    if group in study.predictors:
        raise ValueError(
            f"{quote(group)} is both a predictor and the group. Keep it in the formula to compare "
            "a few particular groups, or as the group if they are a sample of many."
        )
    for name in filter(None, (response, exposure)):
        if not pd.api.types.is_numeric_dtype(table[name]) and table[name].notna().any():
            first = table[name].dropna().head(1)
            raise ValueError(
                f"{quote(name)} must hold numbers, but has {quote(first.iloc[0])} in "
                f"{name_rows(first.index)}. Check that it is the column you meant."
            )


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
    if study.exposure:
        idle = (study.data[study.exposure] == 0) & (study.y == 0)
        study.drop(idle, f"{quote(study.exposure)} is 0, so nothing could have been counted")
        if idle.any():
            study.code.append(f"data = data[data[{study.exposure!r}] > 0]")
    if len(study.data) < MIN_ROWS:
        raise ValueError(
            f"A report needs at least {MIN_ROWS} complete rows, and there are {len(study.data)}."
        )
    inputs.counts(inputs.column(study.data, study.response))
    if study.y.nunique() == 1:
        raise ValueError(
            f"{quote(study.response)} is {study.y.iloc[0]:g} in every row, so there is nothing "
            "to explain. Check that it is the column of counts."
        )


def _settle_levels(study: Study, wrapped: set[str]) -> None:
    for name in study.predictors:
        column = study.data[name]
        if pd.api.types.is_any_real_numeric_dtype(column) and name not in wrapped:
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
        codes, levels = pd.factorize(column, sort=True)
        study.levels[name] = levels.tolist()
        first = int((study.y > 0).groupby(codes).any().argmax())
        if first and column.dtype != bool:
            # Against a baseline with no events, every other level's ratio would be infinite.
            order = study.levels[name]
            order.insert(0, order.pop(first))
            study.data = study.data.assign(**{name: pd.Categorical(column, order)})
            study.code.append(f"data[{name!r}] = pd.Categorical(data[{name!r}], {order!r})")
            study.source.notes.append(
                f"The baseline of {quote(name)} is {quote(order[0])}, because nothing was counted "
                f"in {listing(map(quote, order[1 : first + 1]))}."
            )


def _check_size(study: Study) -> None:
    def width(code: str) -> int:
        name = column_in(code, study)
        return max(len(study.levels[name]) - 1, 1) if name in study.levels else 1

    for side in study.terms:
        size = sum(math.prod(width(f.expr) for f in term.factors) for term in side.formula)
        if size > MAX_COEFFICIENTS or size * len(study.data) > MAX_DESIGN_CELLS:
            raise ValueError(
                f"The model has {size:,} coefficients and {len(study.data):,} rows. A report's "
                f"limits are {MAX_COEFFICIENTS} coefficients, and {MAX_DESIGN_CELLS:,} for rows "
                "times coefficients. Merge labels, drop interactions, or use ig.fit directly."
            )


def column_in(code: str, study: Study) -> str | None:
    """The column that a formula's factor, such as ``C(year)``, is made from."""
    if code in study.data:
        return code
    words = [a or b for a, b in re.findall(r"`([^`]+)`|\b(\w+)\b(?!\()", code)]
    return next((word for word in words if word in study.data), None)
