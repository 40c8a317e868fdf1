"""`ig.report`: from a table and a formula to a page that can be read, checked and rerun."""

from functools import cached_property
from html import escape
from os import PathLike
from pathlib import Path

import pandas as pd

from islands_glm.tools.tables.missing import Missing
from islands_glm.tools.tables.table import Rows

from .findings import Findings
from .rendering import SIGNATURE, as_page, as_text
from .study import prepare


class Report:
    """The result of `ig.report`. It prints as text, and a notebook shows its page.

    Attributes
    ----------
    model : Fit
        The model that the evidence supports.
    candidates : dict of Fit
        Every model that was fitted, by family, with ordinary errors.
    comparison : pandas.DataFrame
        Their log-likelihood, AIC, BIC and dispersion.
    rate_ratios : pandas.DataFrame
        The model's rate ratios, for steps of 1.
    odds_ratios : pandas.DataFrame or None
        The same for its zero part, if it has one.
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
        self._findings = findings
        self.model, self.candidates = findings.model, findings.choice.candidates
        self.comparison, self.rate_ratios = findings.comparison, findings.rates.table
        self.odds_ratios = findings.odds.table if findings.odds else None
        self.reasons, self.cautions = findings.choice.reasons, findings.cautions
        self.left_out, self.paragraph = findings.left_out, findings.paragraph
        self.code = findings.code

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
        return f'<iframe title="Report" style="{style}" srcdoc="{escape(self.html)}"></iframe>'


def report(
    data: str | PathLike[str] | pd.DataFrame,
    formula: str,
    *,
    exposure: str | None = None,
    zero: str | None = None,
    group: str | None = None,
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
        The column that names groups of related rows. Gives cluster-robust intervals.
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
    study = prepare(data, formula, exposure, zero, group, sheet, decimal, missing, rows)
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
