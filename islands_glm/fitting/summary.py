"""The summary of a fit, as text and as HTML."""

import textwrap
from dataclasses import dataclass
from html import escape
from typing import TYPE_CHECKING

import numpy as np

from .. import inputs
from ..messages import listing
from .inference import exposure_caution

if TYPE_CHECKING:
    from .result import Fit

# Colours are inherited from the page, so the summary suits light and dark themes alike.
STYLE = """<style>
.ig-summary{max-width:46rem;line-height:1.4;text-align:left}
.ig-summary p{margin:.5em 0;overflow-wrap:anywhere}
.ig-summary dl{display:grid;grid-template-columns:auto 1fr;gap:0 1em;margin:.5em 0}
.ig-summary dl dt,.ig-summary dl dd{float:none;width:auto;margin:0;padding:0}
.ig-summary dl dt{font-weight:600}
.ig-summary dl dd{overflow-wrap:anywhere}
.ig-summary .ig-scroll{overflow-x:auto}
.ig-summary .ig-scroll table{display:table;table-layout:auto;width:100%;margin:0;color:inherit;
border-collapse:collapse;font-size:.9em;font-variant-numeric:tabular-nums}
.ig-summary .ig-scroll table tr{background:none;color:inherit}
.ig-summary .ig-scroll table :is(th,td){padding:.2em .45em;text-align:right;white-space:nowrap;
border:0;border-bottom:1px solid color-mix(in srgb,currentColor 25%,transparent)}
.ig-summary .ig-scroll table th:first-child{text-align:left;white-space:normal;min-width:9em;
overflow-wrap:anywhere}
.ig-summary .ig-scroll table tbody th{font-weight:400}
</style>"""


@dataclass(frozen=True, repr=False)
class Summary:
    """A title, some facts, a table of estimates for each part of the model, and notes."""

    title: str
    facts: dict[str, str]
    header: list[str]
    tables: dict[str, list[list[str]]]
    notes: list[str]

    def __repr__(self) -> str:
        rows = [self.header, *(row for table in self.tables.values() for row in table)]
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]

        def line(row: list[str]) -> str:
            cells = (cell.rjust(width) for cell, width in zip(row[1:], widths[1:], strict=True))
            return "  ".join([row[0].ljust(widths[0]), *cells]).rstrip()

        rule, margin = len(line(self.header)), max(map(len, self.facts)) + 2
        lines = [self.title, "=" * rule]
        for name, fact in self.facts.items():
            lines += textwrap.wrap(
                fact,
                max(rule, 72),
                initial_indent=name.ljust(margin),
                subsequent_indent=" " * margin,
            )
        for caption, table in self.tables.items():
            lines += ["", caption, "-" * rule, line(self.header), *map(line, table)]
        for note in self.notes:
            lines += ["", textwrap.fill(note, max(rule, 72), break_on_hyphens=False)]
        return "\n".join(lines)

    def _repr_html_(self) -> str:
        facts = "".join(f"<dt>{escape(k)}</dt><dd>{escape(v)}</dd>" for k, v in self.facts.items())
        header = "".join(f'<th scope="col">{escape(cell)}</th>' for cell in self.header)
        html = [f"<p><strong>{escape(self.title)}</strong></p><dl>{facts}</dl>"]
        for caption, table in self.tables.items():
            body = "".join(
                f'<tr><th scope="row">{escape(name)}</th>'
                + "".join(f"<td>{_typeset(cell)}</td>" for cell in cells)
                + "</tr>"
                for name, *cells in table
            )
            label = escape(caption.replace("^2", "²"))
            html.append(
                f'<p><strong>{label}</strong></p><div class="ig-scroll" tabindex="0">'
                f'<table aria-label="{label}"><thead><tr>{header}</tr></thead>'
                f"<tbody>{body}</tbody></table></div>"
            )
        html += [f"<p>{escape(note)}</p>" for note in self.notes]
        # The last two classes stop a notebook from reading $ in a column's name as mathematics.
        return f'{STYLE}<div class="ig-summary tex2jax_ignore mathjax_ignore">{"".join(html)}</div>'


def _typeset(cell: str) -> str:
    return escape(cell).replace("-", "−").replace("inf", "∞")


def _number(value: float) -> str:
    if np.isnan(value):
        return ""
    if value == 0 or 0.01 <= abs(value) < 1e4:
        return f"{value:.4f}"
    return f"{value:#.3g}" if 1e-4 <= abs(value) < 1 else f"{value:.3e}"


def summarise(fit: "Fit", level: float) -> Summary:
    """Gather what the summary shows."""
    inputs.check_level(level)
    percent = f"{100 * level:g}%"
    statistic = "z" if fit.df_inference == np.inf else "t"
    header = ["term", "estimate", "std err", statistic, "p", f"{percent} lower", f"{percent} upper"]
    ends, limits = fit.conf_int(1 - level), fit.boundary_limits
    columns = fit.params, fit.bse, fit.tvalues, fit.pvalues, ends[0], ends[1]
    tables: dict[str, list[list[str]]] = {}
    for part, name, estimate, error, ratio, p, *interval in zip(
        fit.parts, ends.index, *columns, strict=True
    ):
        if name in limits.index:
            cells = ["unknown" if np.isnan(limits[name]) else f"{limits[name]:g}", "at edge"]
            cells += [""] * 4
        else:
            test = (
                ["", ""] if np.isnan(p) else [f"{ratio:.2f}", "<0.001" if p < 1e-3 else f"{p:.3f}"]
            )
            cells = [_number(estimate), _number(error), *test, *map(_number, interval)]
        tables.setdefault(_caption(fit, part), []).append([name, *cells])
    return Summary(
        f"{fit.objective.family.title} regression", _facts(fit), header, tables, _notes(fit)
    )


def _caption(fit: "Fit", part: str) -> str:
    family = fit.objective.family
    if part == "zero":
        return f"Zero part: log-odds of {family.zero_event}"
    if part != "count":
        return family.caption(part)
    if fit.exposure is not None:
        return f"Count part: log of the rate per unit of {fit.exposure}"
    is_plain = family.zeros == "plain"
    mean = "a typical group's mean count" if fit.group else "the mean count"
    return f"Coefficients: log of {mean}" if is_plain else "Count part: log of the rate"


def _facts(fit: "Fit") -> dict[str, str]:
    rows = f"{fit.nobs:,} used, {fit.n_dropped:,} left out for missing values"
    if fit.n_dropped:
        rows += f" ({listing(f'{name}: {n:,}' for name, n in fit.sample.missing.items())})"
    facts = {"Formula": fit.formula, "Zero part": fit.zero, "Exposure": fit.exposure, "Rows": rows}
    if fit.objective.family.quasi:
        facts["Scale"] = f"{fit.scale:.4g} (variance = scale x mean; no likelihood, so no AIC)"
    else:
        facts["Log-likelihood"] = f"{fit.llf:.2f}"
        facts["AIC, BIC"] = f"{fit.aic:.2f}, {fit.bic:.2f}"
    if fit.sample.groups:
        facts["Groups"] = f"{len(fit.sample.groups.labels):,} of {fit.group}"
    elif fit.objective.family.zeros == "plain":
        facts["Deviance"] = f"{fit.deviance:.2f} on {fit.df_resid:,} degrees of freedom"
    if fit.df_dispersion > 0 and not fit.group:
        facts["Pearson / df"] = f"{fit.dispersion:.2f}"
    errors = (
        "scaled by the square root of the scale"
        if fit.objective.family.quasi
        else "from the likelihood"
    )
    method = "jackknife" if fit.jackknife else "plain sandwich"
    if fit.cluster is not None:
        errors = f"cluster-robust ({method}), {fit.n_clusters:,} groups of {fit.cluster}"
    elif fit.robust:
        errors = f"robust ({method})"
    if fit.df_inference < np.inf:
        errors += f"; t on {fit.df_inference:,} df"
    facts["Errors"] = errors
    return {name: fact for name, fact in facts.items() if fact is not None}


def _notes(fit: "Fit") -> list[str]:
    notes = fit.boundary_notes
    if fit.boundary:
        notes.append(
            f"At the boundary: {listing(fit.boundary, 12)}. The maximum lies at an edge, where "
            "a standard error has no meaning. The other estimates stand."
            + " For one-sided limits, use conf_int(method='profile')."
            * (not fit.robust)
        )
    if fit.sample.groups and len(fit.sample.groups.labels) < 20:
        notes.append(
            "With so few groups sigma is poorly known, and the intervals of predictors that "
            "differ mainly between groups are too short."
        )
    if fit.peak.passed_over > 0.1:
        notes.append(
            "A zero part shaped like a step has a log-likelihood higher by about "
            f"{fit.peak.passed_over:.1f}. Chance often gives that much, so it was passed over. "
            "The data say little about the zero part: a simpler zero= may serve better."
        )
    if caution := exposure_caution(fit):
        notes.append(caution)
    if (unmeasured := fit.covariance.unmeasured.any(axis=1) & ~fit.at_edge).any():
        unit = "row" if fit.cluster is None else f"group of {fit.cluster}"
        notes.append(
            f"No robust error for {listing(fit.names[unmeasured], 12)}: each "
            f"rests on a single {unit}, so there is no scatter to measure it by."
        )
    if fit.n_clusters is not None and fit.n_clusters < 50 and not fit.jackknife:
        notes.append(
            f"With only {fit.n_clusters} groups, the plain sandwich tends to be too small."
        )
    return notes
