"""`ig.report`: from a table and a formula to a page that can be read, checked and rerun."""

from collections.abc import Sequence
from functools import cached_property
from html import escape
from os import PathLike
from pathlib import Path
from typing import Literal

import pandas as pd

from islands_glm.fitting.specification import callers_names
from islands_glm.tools.tables.missing import Missing
from islands_glm.tools.tables.table import Rows

from .findings import Findings
from .rendering import SIGNATURE, as_page, as_text
from .study import Roles, prepare


class Report:
    """The result of `ig.report`. It prints as text, and a notebook shows its page.

    Attributes
    ----------
    model : Fit
        The model that the evidence supports.
    effects : pandas.DataFrame
        Ratios of the overall mean between stated values of each predictor, from `ig.contrast`.
    term_tests : pandas.DataFrame
        A test of each whole term, from `ig.term_tests`.
    mixed : Fit or None
        With a group, the model that gives each group a random intercept.
    candidates : dict of Fit
        Every model that was compared, by family, with ordinary errors.
    comparison : pandas.DataFrame
        Their log-likelihood, AIC, BIC and dispersion.
    rate_ratios : pandas.DataFrame
        The ratio for each coefficient of the count part, for steps of 1. With an interaction, a
        bend or a zero part, quote `effects` instead.
    odds_ratios : pandas.DataFrame or None
        The same for the zero part, if there is one.
    reasons, cautions : list of str
        Why this model was chosen, and what to look into before quoting it.
    left_out : list of (str, str)
        Which rows were not used, and why.
    paragraph : str
        A draft of the results.
    code : str
        Python that reproduces the numbers.
    """

    def __init__(self, findings: Findings) -> None:
        self._findings, choice = findings, findings.choice
        self.model, self.candidates, self.mixed = choice.model, choice.candidates, choice.mixed
        self.effects, self.term_tests = findings.effects, findings.term_tests
        self.rate_ratios, self.odds_ratios = findings.rate_ratios, findings.odds_ratios
        self.comparison, self.reasons = findings.comparison, choice.reasons
        self.cautions, self.left_out = findings.cautions, findings.left_out
        self.paragraph, self.code = findings.paragraph, findings.code

    @cached_property
    def html(self) -> str:
        """The whole page."""
        return as_page(self._findings)

    def save(self, path: str | PathLike[str]) -> None:
        """Write the page. It may replace an earlier report, but no other file."""
        _destination(path).write_bytes(self.html.encode(errors="replace"))

    def __repr__(self) -> str:
        return as_text(self._findings)

    def _repr_html_(self) -> str:
        style = "width: 100%; height: 40rem; border: 0"
        # Without a base of its own, a link to a section would load the notebook's address.
        page = self.html.replace("<head>", '<head><base href="about:srcdoc">', 1)
        return f'<iframe title="Report" style="{style}" srcdoc="{escape(page)}"></iframe>'


def report(
    data: str | PathLike[str] | pd.DataFrame,
    formula: str,
    *,
    exposure: str | None = None,
    zero: str | None = None,
    group: str | None = None,
    interest: str | Sequence[str] = (),
    time: str | None = None,
    frequency: str | Literal[False] | None = None,
    out: str | PathLike[str] | None = None,
    sheet: str | None = None,
    decimal: str | None = None,
    missing: Missing = None,
    rows: Rows = None,
) -> Report:
    """Fit the plausible count models to a table, choose among them, and explain the result.

    Parameters
    ----------
    data
        A CSV, TSV or xlsx file, or a DataFrame, with one row for each count.
    formula
        The count and its predictors, such as ``"catch ~ water depth + site"``. Letter case
        does not matter, and names may have spaces.
    exposure
        The column of time, area or effort.
    zero
        The predictors of the zero part in the models that have one, such as ``"~ site"``.
    group
        The column that names groups of related rows. Gives cluster-robust intervals, with a mixed
        model beside them. A term ``(1 | site)`` in the formula does the same.
    interest
        The predictor, or predictors, to write about. The others are only adjusted for.
    time
        The column of numbers or dates that puts the rows in time order.
    frequency
        The column that says how often each row occurred. False says that there is none.
    out
        Where to write the page. Without it, nothing is written.
    sheet, decimal, missing, rows
        As for `ig.read_table`. A DataFrame's rows are numbered by its index.

    Returns
    -------
    Report

    Raises
    ------
    ValueError
        If the table cannot be read without guessing, or cannot be fitted as it stands.
    """
    if out is not None:
        _destination(out)  # refuse now, rather than after the fitting
    roles = Roles(exposure, group, time, frequency)
    reading = {"sheet": sheet, "decimal": decimal, "missing": missing, "rows": rows}
    study = prepare(data, formula, roles, zero, interest, callers_names(), **reading)
    result = Report(Findings(study))
    if out is not None:
        result.save(out)
    return result


def _destination(path: str | PathLike[str]) -> Path:
    path = Path(path).expanduser()
    if path.is_file():
        with path.open("rb") as existing:
            if f'<meta name="generator" content="{SIGNATURE}">'.encode() not in existing.read(200):
                raise ValueError(
                    f"'{path}' exists and is not an earlier report, so it was left alone. "
                    "Choose another name for the page."
                )
    elif path.exists() or path.suffix.lower() not in (".html", ".htm"):
        raise ValueError(f"The page needs a file name that ends in .html, not '{path}'.")
    elif not path.parent.is_dir():
        raise ValueError(f"There is no folder '{path.parent}' to write the page in.")
    return path
