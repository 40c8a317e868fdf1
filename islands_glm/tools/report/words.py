"""The report's longer passages: how to read the ratios, what to decide, and what to write."""

import numpy as np

from islands_glm.families import FAMILIES
from islands_glm.fitting.result import Fit
from islands_glm.messages import listing, quote

from .candidates import PLAIN
from .choice import Choice, title
from .ratios import Ratio, Ratios
from .study import Study
from .verdicts import judge_spread, judge_zeros

MOST_SENTENCES = 8

# For each treatment of zeros: what the rate ratios compare, and how to read them.
RATE = {
    "plain": "the mean count",
    "truncated": "the underlying rate (unseen zeros included)",
    "inflated": "the mean count outside the always-zero class",
    "hurdle": "the rate of the count part",
}
READING = {
    "plain": "",
    "truncated": "It is not the ratio of the recorded means, which the missing zeros push up.",
    "inflated": "It is not the ratio of the overall means, which depend on the zero part as well.",
    "hurdle": "That rate governs how large the non-zero counts are, but the ratio is neither that "
    "of their means nor that of the overall means.",
}
SPREAD = {1: "more than", 0: "by an amount that", -1: "less than"}
ZEROS = {
    1: "There are more zeros than it can explain",
    0: "It accounts for the zeros",
    -1: "There are fewer zeros than it expects",
}
ODDS = {"inflated": "the odds of an always-zero", "hurdle": "the odds of a non-zero count"}


def model_name(model: Fit) -> str:
    """The model and its kind of errors."""
    errors = "cluster-robust" if model.cluster else "robust" if model.robust else ""
    return f"{title(model.family)} regression" + (f" with {errors} errors" if errors else "")


def rate_of(model: Fit) -> str:
    """What a model's rate ratios multiply."""
    return RATE[FAMILIES[model.family].zeros] + (
        f" per unit of {model.exposure}" * bool(model.exposure)
    )


def how_to_read(model: Fit) -> str:
    """What a rate ratio means under this model."""
    return (
        f"A rate ratio is the factor that multiplies {rate_of(model)}, with the other predictors "
        "held still: 1 means no difference, and 2 means double. "
        f"{READING[FAMILIES[model.family].zeros]}"
    ).strip()


def spread_and_zeros(choice: Choice) -> dict[str, str]:
    """The checks of dispersion and of zeros, for Poisson and for the models that improve on it."""
    shown = ["poisson"] if choice.model.family in ("poisson", "quasipoisson") else list(PLAIN)
    findings = {}
    for family in dict.fromkeys([*shown, choice.model.family]):
        if family == "quasipoisson" or family not in choice.candidates:
            continue
        model = choice.candidates[family]
        side, seen, expected = judge_zeros(model)
        zeros = ZEROS[side]
        if FAMILIES[family].zeros in ("hurdle", "truncated"):
            zeros = "It matches the zeros by design, so they cannot test it"
        findings[FAMILIES[family].title] = (
            f"The counts vary {SPREAD[judge_spread(model)]} this model allows: the dispersion is "
            f"{choice.dispersion(family):,.2f}. {zeros}: {seen:,} seen, {expected:,.1f} expected."
        )
    return findings


def questions(study: Study) -> list[tuple[str, str]]:
    """What the data cannot decide, each with what follows from the answer."""
    asked = []
    if study.y.min() > 0:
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
            "The intervals assume so. To measure how much the groups differ, or to predict for "
            "one of them, you need a mixed model.",
        ))  # fmt: skip
    else:
        asked.append((
            "Are the rows independent?",
            "If several come from one site, animal or brood, these intervals may be much too "
            "narrow. Name that column as the group and run the report again.",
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


def results_paragraph(study: Study, choice: Choice, rates: Ratios, odds: Ratios | None) -> str:
    """A draft of the methods and results, for the author to put in the study's own terms."""
    model, zeros = choice.model, FAMILIES[choice.model.family].zeros
    predictors = f" in relation to {listing(study.predictors, 20)}" if study.predictors else ""
    offset = f", with the log of {study.exposure} as an offset" if study.exposure else ""
    dropped = f", after leaving out {study.n_dropped:,} unusable" if study.n_dropped else ""
    sentences = [
        f"We modelled {study.response}{predictors} by {title(model.family)} regression with a log "
        f"link{offset} (n = {model.nobs:,} rows{dropped}).",
        f"We chose this model after comparing {len(choice.candidates)} count models by likelihood "
        f"and by dispersion; the Poisson model's Pearson dispersion was "
        f"{choice.dispersion('poisson'):,.2f}.",
    ]
    if "alpha" in model.params and "alpha" not in model.boundary:
        sentences.append(f"The negative binomial alpha was {model.params['alpha']:.3g}.")
    if model.cluster:
        wider = ", or ordinary where those were larger" if rates.cautious else ""
        sentences.append(
            f"Standard errors were cluster-robust (jackknife) by {model.cluster} "
            f"({model.n_clusters:,} groups){wider}."
        )
    elif model.robust:
        sentences.append("Standard errors were robust (jackknife) errors.")
    if rates.profiled or (odds and odds.profiled):
        basis = ", taking rows as independent" if model.cluster else ""
        sentences.append(
            f"Limits for ratios estimated at 0 or infinity came from the profile likelihood{basis}."
        )
    sentences += _findings(rates, rate_of(model))
    if odds is not None:
        sentences += _findings(odds, ODDS[zeros]) or ["The zero part had no predictors."]
    if mean := overall_mean(study, model):
        sentences.append(mean)
    return " ".join(sentences)


def overall_mean(study: Study, model: Fit) -> str:
    """The one estimate of a model with no predictors; otherwise empty."""
    if study.predictors:
        return ""
    row = study.data.head(1).assign(**({study.exposure: 1.0} if study.exposure else {}))
    mean, lower, upper = model.predict_mean(row).iloc[0]
    at = f" at one unit of {study.exposure}" if study.exposure else ""
    return f"The mean count{at} was {mean:.3g} (95% CI {lower:.3g} to {upper:.3g})."


def _findings(ratios: Ratios, subject: str) -> list[str]:
    rows = ratios.rows()
    simple = [row for row in rows if row.contrast.phrase and not np.isnan(row.value)]
    sentences = [_finding(row, subject) for row in simple[:MOST_SENTENCES]]
    if len(sentences) < len(rows):
        others = "the other terms" if sentences else f"the terms for {subject}"
        sentences.append(f"[Describe {others} from the table and the effect plots.]")
    return sentences


def _finding(row: Ratio, subject: str) -> str:
    details = "; ".join(filter(None, [row.interval and f"95% CI {row.interval}", row.p]))
    verb = "were" if subject in ODDS.values() else "was"
    opening = row.contrast.phrase[0].upper() + row.contrast.phrase[1:]
    figures = row.estimate + (f" ({details})" if details else "")
    if row.value in (0, np.inf):
        return f"{opening}, the estimated ratio of {subject} was {figures}."
    doubt = ", so the direction is uncertain" if row.lower < 1 < row.upper else ""
    return f"{opening}, {subject} {verb} multiplied by {figures}{doubt}."
