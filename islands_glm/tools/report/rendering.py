"""Set a report's findings as a web page, or as text for a terminal."""

import textwrap

import numpy as np
import pandas as pd
from jinja2 import Environment, PackageLoader, StrictUndefined

from islands_glm.families import FAMILIES
from islands_glm.messages import listing
from islands_glm.palette import SHADES

from . import words
from .findings import Findings, has_own_zero_formula
from .pictures import MOST_PREDICTORS, draw_all
from .ratios import Ratios

# Marks a page as a report, and so as one that a later report may replace.
SIGNATURE = "islands-glm report"
MOST_LINES_LEFT_OUT = 12


def figure(value: float, decimals: int = 1) -> str:
    """A number for a table."""
    return "–" if np.isnan(value) else f"{value:,.{decimals}f}".replace("-", "−")


def as_page(findings: Findings) -> str:
    """One self-contained HTML page."""
    templates = Environment(
        loader=PackageLoader("islands_glm.tools.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters |= {"figure": figure, "listing": listing, "thousands": "{:,}".format}
    return templates.get_template("report.html").render(
        findings=findings,
        study=findings.study,
        choice=findings.choice,
        model=findings.model,
        pictures=draw_all(findings.study, findings.choice),
        words=words,
        has_own_zero_formula=has_own_zero_formula,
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
    blocks = [
        _wrap(
            f"{study.formula}: {model.nobs:,} rows of {study.source.title}.",
            *left_out,
            *findings.notes,
        ),
        shown.to_string(formatters=formats, na_rep="-", col_space=11),  # type: ignore[call-overload]
        _wrap(*findings.failures),
        _wrap(f"* Best supported: {words.model_name(model)}.", " ".join(findings.choice.reasons)),
        _ratio_table(findings.rates, "rate ratio", words.how_to_read(model)),
        _wrap(words.overall_mean(study, model)),
    ]
    if findings.odds:
        subject = words.ODDS[FAMILIES[model.family].zeros]
        blocks.append(_ratio_table(findings.odds, "odds ratio", f"These multiply {subject}."))
    blocks += [_wrap(f"Caution: {caution}") for caution in findings.cautions]
    return "\n\n".join(filter(None, blocks))


def _wrap(*paragraphs: str) -> str:
    return "\n".join(
        textwrap.fill(paragraph, 79, break_on_hyphens=False) for paragraph in paragraphs
    )


def _ratio_table(ratios: Ratios, heading: str, reading: str) -> str:
    rows = [(r.contrast.label, r.estimate, r.interval, r.p) for r in ratios.rows(units_too=True)]
    if not rows:
        return ""
    rows.insert(0, ("", heading, "95% interval", ""))
    a, b, c, _ = (max(map(len, column)) for column in zip(*rows, strict=True))
    lines = [
        f"{label:<{a}}  {value:>{b}}  {ends:>{c}}  {p}".rstrip() for label, value, ends, p in rows
    ]
    return "\n".join([*lines, _wrap(reading)])
