"""The report's longer passages: how to read the ratios, what to decide, and what to write."""

from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from islands_glm.families import FAMILIES
from islands_glm.fitting.result import Fit
from islands_glm.messages import counted, format_p, listing, name_rows, quote

from .choice import Choice, title
from .effects import in_figures
from .study import Study, columns_in
from .verdicts import judge_spread, judge_zeros

if TYPE_CHECKING:
    from .findings import Findings

# How many ratios the paragraph lists for one predictor, by default and if it is of interest.
MOST_RATIOS, MOST_RATIOS_OF_INTEREST = 5, 12
PARTS = {
    ("truncated", "count"): "The underlying rate, unseen zeros included",
    ("inflated", "count"): "The mean count outside the always-zero class",
    ("inflated", "zero"): "The odds of an always-zero",
    ("hurdle", "count"): "The rate behind the non-zero counts",
    ("hurdle", "zero"): "The odds of a non-zero count",
}
SPREAD = {1: "more than", 0: "by an amount that", -1: "less than"}
ZEROS = {
    1: "There are more zeros than it can explain",
    0: "It accounts for the zeros",
    -1: "There are fewer zeros than it expects",
}


def ratio(estimate: float, lower: float, upper: float) -> tuple[str, str]:
    """A ratio and its interval, with enough decimals to tell the limits apart."""
    width = upper - lower
    decimals = int(np.clip(1.5 - np.log10(width), 2, 7)) if 0 < width < np.inf else 2

    def write(number: float) -> str:
        if number in (0, np.inf):
            return "0" if number == 0 else "infinity"
        if not 0.01 <= number < 1e5:
            return f"{number:.2g}"
        return f"{number:,.{decimals if number < 100 else 0}f}"

    interval = "" if np.isnan([lower, upper]).any() else f"{write(lower)} to {write(upper)}"
    return "not estimable" if np.isnan(estimate) else write(estimate), interval


def label(row: Any) -> str:
    """What a row of the effects compares."""
    return f"{row.predictor}: {row.comparison}" + f", where {row.within}" * bool(row.within)


def model_name(model: Fit) -> str:
    """The model and its kind of errors."""
    errors = "cluster-robust" if model.cluster else "robust" if model.robust else ""
    return f"{title(model.family)} regression" + (f" with {errors} errors" if errors else "")


def measure(study: Study, model: Fit) -> str:
    """What the ratios compare."""
    subject = "rate" if study.exposure else "risk" if study.is_binary else "mean count"
    if FAMILIES[model.family].zeros == "truncated":
        return f"recorded {subject}"
    return f"overall {subject}" if model.zero else subject


def how_to_read(study: Study, model: Fit) -> str:
    """What a ratio means under this model."""
    return (
        f"Each ratio compares the {measure(study, model)} at two values of one predictor, with "
        "the others as they were in the data: 1 means no difference, and 2 means double."
        + " It combines both parts of the model."
        * bool(model.zero)
    )


def columns(study: Study) -> list[tuple[str, str, str]]:
    """Each column's name, role and contents."""
    roles = dict.fromkeys(study.predictors, "predictor")
    for role in ("time", "exposure", "group", "frequency"):
        roles[getattr(study, role)] = role
    roles[study.response], described = "count", []
    for name in [name for name in study.data.columns if name in roles]:
        values = (study.data if name == study.frequency else study.rows)[name]
        sizes = values.value_counts().loc[lambda sizes: sizes > 0]
        if name in study.levels:
            labels = (f"{level} ({sizes.loc[level]:,})" for level in study.levels[name])
            contents = f"Categories, with their rows: {listing(labels, 12)}."
        elif name == study.group:
            span = " to ".join(f"{size:,}" for size in sorted({sizes.min(), sizes.max()}))
            contents = f"{len(sizes):,} groups of {span} rows."
        elif not pd.api.types.is_numeric_dtype(values):
            contents = f"{len(sizes):,} different values."
        else:
            low, high, mean = map(in_figures, values.agg(["min", "max", "mean"]).astype(float))
            contents = f"Numbers from {low} to {high}, with a mean of {mean}."
            if name == study.response:
                contents += f" Zero in {(values == 0).sum():,} rows."
            elif roles[name] == "predictor" and 2 < len(sizes) <= 12 and (values % 1 == 0).all():
                contents += f" If these are codes for categories, write C({name})."
        described.append((name, roles[name], contents))
    return described


def spread_and_zeros(choice: Choice) -> dict[str, str]:
    """The checks of dispersion and of zeros, for Poisson and for the models that improve on it."""
    findings = {}
    for family in choice.checked:
        model = choice.candidates[family]
        side, seen, expected = judge_zeros(model)
        zeros = ZEROS[side]
        if FAMILIES[family].zeros in ("hurdle", "truncated"):
            zeros = "It matches the zeros by design, so they cannot test it"
        findings[FAMILIES[family].title] = (
            f"The counts vary {SPREAD[judge_spread(model)]} this model allows: the dispersion is "
            f"{model.dispersion:,.2f}. {zeros}: {seen:,} seen, {expected:,.1f} expected."
        )
    return findings


def questions(study: Study) -> list[tuple[str, str]]:
    """What the data cannot decide, each with what follows from the answer."""
    asked = []
    if study.is_binary:
        asked.append((
            "Could a row have had more than one event?",
            "Either way the ratios hold. They compare risks or rates, and are not the odds ratios "
            "of logistic regression, which lie further from 1 when the outcome is common.",
        ))  # fmt: skip
    elif study.y.min() > 0:
        asked.append((
            "Could a zero have been recorded?",
            "If a row exists only because something was counted, as with animals known only once "
            "caught, a zero-truncated model is right whatever the AIC says. If zeros were possible "
            "and none occurred, it is wrong. If zeros were deleted, put them back.",
        ))  # fmt: skip
    else:
        asked.append((
            "Where do the zeros come from?",
            "If some rows could never have had a count, while others were zero by chance, that is "
            "zero inflation. If one process decides whether anything happens and another how "
            "much, that is a hurdle. Without such a story, prefer an ordinary model that fits.",
        ))  # fmt: skip
    if study.group:
        asked.append((
            f"Are the groups of {quote(study.group)} independent of each other?",
            "The intervals assume so. If the groups lie within larger ones, name those instead.",
        ))  # fmt: skip
    else:
        asked.append((
            "Are the rows independent?",
            "If several come from one site, animal or brood, these intervals may be much too "
            "narrow. Name that column as the group. For a series in time, name its time column.",
        ))  # fmt: skip
    if study.exposure:
        asked.append((
            f"Would twice the {quote(study.exposure)} give twice the count?",
            "The model assumes so. A trap that fills up, or an observer who tires, breaks this.",
        ))  # fmt: skip
    else:
        asked.append((
            "Did every row have the same time, area or effort?",
            "If not, the ratios mix differences in effort with differences in rate. Name that "
            "column as the exposure and run the report again.",
        ))  # fmt: skip
    if study.predictors:
        asked.append((
            "Were the predictors assigned at random?",
            "If not, the ratios are associations. Something left out of the formula may drive "
            "both a predictor and the count.",
        ))  # fmt: skip
    return asked


def overall_mean(study: Study, model: Fit) -> str:
    """The one estimate of a model with no predictors; otherwise empty."""
    if study.predictors:
        return ""
    row = study.data.head(1).assign(**({study.exposure: 1.0} if study.exposure else {}))
    mean, lower, upper = (in_figures(float(f"{v:.3g}")) for v in model.predict_mean(row).iloc[0])
    unit = f" per unit of {study.exposure}" * bool(study.exposure)
    return f"The {measure(study, model)} was {mean}{unit} (95% CI {lower} to {upper})."


def about_mixed(mixed: Fit | None) -> str:
    """The mixed model, and how much its groups differ."""
    if mixed is None:
        return ""
    return (
        f"A {title(mixed.family)} mixed model, with a random intercept for {mixed.group}, put the "
        f"groups' standard deviation at {mixed.params['sigma']:.2f} on the log scale."
    )


def results_paragraph(findings: "Findings") -> str:
    """A draft of the methods and results, for the author to put in the study's own terms."""
    study, choice, model = findings.study, findings.choice, findings.model
    sentences = [*_methods(findings), overall_mean(study, model)]
    for name, rows in findings.effects.groupby("predictor", sort=False):
        sentences += _results(findings, str(name), rows)
    for names, test in _tests(findings):
        if len(names) > 1 and set(names) & set(study.interest or names):
            sentences.append(f"For the interaction of {' with '.join(names)}, {test}.")
    sentences.append(about_mixed(choice.mixed))
    if choice.missing:
        lacks = listing(each.about for each in choice.missing)
        sentences.append(f"[Before using this, refit with {lacks}: see the cautions.]")
    return " ".join(filter(None, sentences))


def _methods(findings: "Findings") -> list[str]:
    study, choice, model = findings.study, findings.choice, findings.model
    used = [name for name in study.predictors if name in model.sample.predictors]
    main = study.interest or used
    others = listing([name for name in used if name not in main], 20)
    sentences = [
        f"We modelled {study.response}"
        + f" in relation to {listing(main, 20)}" * bool(main)
        + f", adjusting for {others}," * bool(others)
        + f" by {title(model.family)} regression with a log link"
        + f", with the log of {study.exposure} as an offset" * bool(study.exposure)
        + f" (n = {model.nobs:,}"
        + f", after leaving out {counted(study.n_dropped, 'unusable row')}" * bool(study.n_dropped)
        + ")."
    ]
    if choice.added:
        sentences.append(
            f"After seeing the data we added {listing(each.about for each in choice.added)}, which "
            f"took the Pearson dispersion from {choice.first_dispersion:,.2f} to "
            f"{choice.poisson.dispersion:.2f}.".replace("'", "")
        )
    elif not study.is_binary:
        sentences.append(
            f"We chose it after comparing {len(choice.candidates)} count models; the Poisson "
            f"model's Pearson dispersion was {choice.poisson.dispersion:,.2f}."
        )
    if "alpha" in model.objective.family.extra and "alpha" not in model.boundary:
        sentences.append(f"The negative binomial alpha was {model.params['alpha']:.3g}.")
    errors = "robust (jackknife)"
    if choice.series:
        errors = (
            f"clustered by {model.n_clusters} blocks of consecutive rows, as the residuals were "
            f"not independent (lag-1 autocorrelation {choice.series.correlation:.2f})"
        )
    elif model.cluster:
        errors = f"cluster-robust (jackknife) by {model.cluster} ({model.n_clusters:,} groups)"
    elif choice.wild:
        errors += f", because of {name_rows(study.data.index[choice.wild])}"
    if model.robust:
        wider = "; ordinary ones were kept where larger" * findings.cautious
        sentences.append(f"Standard errors were {errors}{wider}.")
    if findings.effects["estimate"].isin([0, np.inf]).any():
        basis = ", taking rows as independent" * bool(model.cluster)
        sentences.append(f"Limits for ratios of 0 came from the profile likelihood{basis}.")
    return sentences


def _results(findings: "Findings", name: str, rows: pd.DataFrame) -> list[str]:
    """A predictor's test if it has several coefficients, its ratios, and those within groups."""
    study, subject = findings.study, measure(findings.study, findings.model)
    most = MOST_RATIOS_OF_INTEREST if study.interest else MOST_RATIOS
    rows = rows[rows["lower"].ne(1) | rows["upper"].ne(1)]  # a flat stretch of a step function
    overall, within = rows[rows["within"] == ""], rows[rows["within"] != ""]
    tests = [test for names, test in _tests(findings) if names == [name]]
    is_factor = len(study.levels.get(name, ())) > 2
    sentences = [f"For {name} as a whole, {test}." for test in tests if is_factor]
    if not 0 < len(overall) <= most:
        return [*sentences, f"[The ratios for {name} are in the table.]"]
    averaged = "Averaged over the rows, the" if len(within) else "The"
    ratios = listing((_quoted(findings, row) for row in overall.itertuples()), most)
    is_first = name == findings.questions[0].variable
    opening = f"{subject} was multiplied by" if is_first else "ratio was"
    sentences.append(f"{averaged} {opening} {ratios}.")
    if 0 < len(within) <= most:
        ratios = listing(
            (_quoted(findings, row, len(overall) > 1) for row in within.itertuples()), most
        )
        sentences.append(f"It was {ratios}.")
    return sentences


def _quoted(findings: "Findings", row: Any, named: bool = True) -> str:
    estimate, interval = ratio(row.estimate, row.lower, row.upper)
    details = [f"95% CI {interval}" if interval else "no interval can be given"]
    if not row.within:
        details += [format_p(row.p_value)] * bool(np.isfinite(row.p_value))
        for heading, table in findings.beside.items() if interval else ():
            other = ratio(*table.loc[row.Index, ["estimate", "lower", "upper"]])
            details.append(f"{heading.lower()} {', '.join(filter(None, other))}")
    kind = next(q.kind for q in findings.questions if q.variable == row.predictor)
    comparison = (
        f"for each increase of {row.comparison.removeprefix('per ')} in {row.predictor}"
        if kind == "slope"
        else f"for {row.predictor} {row.comparison}"
    )
    where = f"where {row.within}" * bool(row.within)
    return " ".join(filter(None, [estimate, f"({'; '.join(details)})", comparison * named, where]))


def _tests(findings: "Findings") -> list[tuple[list[str], str]]:
    """The columns of each term that has a test, and that test in words."""
    tests = []
    designs = findings.model.sample.designs.values()
    terms = {frozenset(t.factors): t for d in designs for t in d.terms.formula if str(t) != "1"}
    rows = findings.term_tests.itertuples(index=False)  # in the order of the terms
    for term, (df, statistic, p_value, kind) in zip(terms.values(), rows, strict=True):
        names = [n for f in term.factors for n in columns_in(f) if n in findings.study.predictors]
        if np.isfinite(p_value):
            name = {"F": "F", "Wald": "Wald χ²"}.get(kind, "likelihood ratio χ²")
            parts = " over both parts" * bool(findings.model.zero)
            words = f"{name} = {statistic:,.1f} on {df} df{parts}, {format_p(p_value)}"
            tests.append((list(dict.fromkeys(names)), words))
    return tests
