"""Set a report's findings as a web page, or as text for a terminal."""

import textwrap
from collections.abc import Sequence

import numpy as np
import pandas as pd
from jinja2 import Environment, PackageLoader, StrictUndefined

from islands_glm.families import FAMILIES
from islands_glm.messages import format_p, listing
from islands_glm.palette import SHADES

from . import words
from .findings import Findings
from .pictures import MOST_PREDICTORS, draw_all

# Marks a page as a report, and so as one that a later report may replace.
SIGNATURE = "islands-glm report"
MOST_LINES_LEFT_OUT = 12


def figure(value: float, decimals: int = 1) -> str:
    """A number for a table."""
    return "–" if np.isnan(value) else f"{value:,.{decimals}f}".replace("-", "−")


def _p(p_value: float) -> str:
    return "" if np.isnan(p_value) else format_p(p_value)


def as_page(findings: Findings) -> str:
    """One self-contained HTML page."""
    templates = Environment(
        loader=PackageLoader("islands_glm.tools.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters |= {"figure": figure, "listing": listing, "p": _p, "thousands": "{:,}".format}
    return templates.get_template("report.html").render(
        findings=findings,
        study=findings.study,
        choice=findings.choice,
        model=findings.model,
        pictures=draw_all(findings.study, findings.choice, set(findings.effects["predictor"])),
        words=words,
        models=FAMILIES,
        shades=SHADES,
        signature=SIGNATURE,
        most_predictors=MOST_PREDICTORS,
    )


def as_text(findings: Findings) -> str:
    """What was read, the comparison, the ratios and the cautions."""
    study, model = findings.study, findings.model
    left_out = [f"Left out {rows}: {why}." for rows, why in findings.left_out]
    if len(left_out) > MOST_LINES_LEFT_OUT:
        left_out[MOST_LINES_LEFT_OUT:] = ["The page lists more rows that were left out."]
    table = findings.comparison
    shown = table[["parameters", "aic", "delta_aic", "dispersion"]].set_axis(
        ["parameters", "AIC", "above best", "dispersion"], axis=1
    )
    shown.index = pd.Index([FAMILIES[f].title + " *" * (f == model.family) for f in table.index])
    formats = {"AIC": "{:.1f}".format, "above best": "{:.1f}".format, "dispersion": "{:.2f}".format}
    tests = [
        (str(term), f"{row.df} df", _p(row.p_value)) for term, row in findings.term_tests.iterrows()
    ]
    blocks = [
        _wrap(
            f"{model.formula}: {model.nobs:,} rows of {study.source.title}.",
            *left_out,
            *findings.notes,
        ),
        shown.to_string(formatters=formats, na_rep="-", col_space=11) * (not study.is_binary),  # type: ignore[call-overload]
        _wrap(*findings.failures),
        _wrap(f"* Best supported: {words.model_name(model)}.", " ".join(findings.choice.reasons)),
        _effects(findings.effects, ""),
        _wrap(words.overall_mean(study, model) or words.how_to_read(study, model)),
        *(_effects(table, heading) for heading, table in findings.beside.items()),
        _wrap(words.about_mixed(findings.choice.mixed)),
        _aligned(("Tests of whole terms", "", ""), tests),
        *(_wrap(f"Caution: {caution}") for caution in findings.cautions),
    ]
    return "\n\n".join(filter(None, blocks))


def _wrap(*paragraphs: str) -> str:
    return "\n".join(
        textwrap.fill(paragraph, 79, break_on_hyphens=False) for paragraph in paragraphs
    )


def _effects(table: pd.DataFrame, heading: str) -> str:
    rows = [
        (words.label(row), *words.ratio(*numbers[:3]), _p(numbers[3]))
        for row, numbers in zip(table.itertuples(), table.iloc[:, 3:].to_numpy(float), strict=True)
    ]
    return _aligned((heading, "ratio", "95% interval", ""), rows)


def _aligned(headings: tuple[str, ...], rows: Sequence[tuple[str, ...]]) -> str:
    first, *widths = (max(map(len, column)) for column in zip(headings, *rows, strict=True))
    lines = [
        "  ".join([name.ljust(first), *map(str.rjust, cells, widths)]).rstrip()
        for name, *cells in [headings, *rows]
    ]
    return "\n".join(lines) if rows else ""
