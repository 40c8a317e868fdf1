"""Say which of the candidate models the evidence supports and why."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from islands_glm.families import FAMILIES
from islands_glm.fitting.result import Fit
from islands_glm.messages import quote

from .candidates import INFLATED, PLAIN, TRUNCATED, fit_candidates, special_kinds
from .study import Study
from .verdicts import dispersion, judge_spread, judge_zeros

BOUNDARY_TEST = 2.71  # the 5% point of the likelihood ratio for alpha = 0
CLEAR_AIC_GAP = 4
# A zero-inflated model can gain that much by walling off a few chance zeros, so it needs more.
CLEAR_GAP_AT_EDGE = 10
# With many rows any departure is significant, so a dispersion must also lie outside these.
LOW_DISPERSION, HIGH_DISPERSION = 0.8, 1.2
# Widening Poisson's intervals costs so little that a dispersion this high needs no test.
PLAINLY_HIGH_DISPERSION = 1.5


def title(family: str) -> str:
    """A family's name as it stands inside a sentence."""
    name = FAMILIES[family].title
    return name if name == "Poisson" else name[0].lower() + name[1:]


@dataclass
class Choice:
    """The candidates, fitted as if the rows were independent, and the model to report."""

    candidates: dict[str, Fit]
    not_fitted: dict[str, str]
    model: Fit
    reasons: list[str] = field(default_factory=list)

    def dispersion(self, family: str) -> float:
        """A candidate's Pearson dispersion."""
        return dispersion(self.candidates[family])

    def strays(self, family: str) -> int:
        """1 or -1 if the counts vary clearly more or less than a candidate allows, else 0."""
        if LOW_DISPERSION < self.dispersion(family) < HIGH_DISPERSION:
            return 0
        return judge_spread(self.candidates[family])


def choose(study: Study) -> Choice:
    """Settle the spread within each treatment of zeros, then the zeros, then the errors."""
    candidates, not_fitted = fit_candidates(study)
    choice, special = Choice(candidates, not_fitted, candidates["poisson"]), special_kinds(study)
    family = _settle_zeros(choice, special, bool(study.group))
    if family not in PLAIN:
        pair = next(pair for pair in special if family in pair)
        choice.reasons += _explain_spread(choice.candidates, pair, "Within that kind, ")
    family, errors = _settle_errors(choice, family)
    choice.model = choice.candidates[family]
    if study.group:
        errors = {"cluster": study.group}
        choice.reasons.append(
            f"Rows with the same {quote(study.group)} are related, so the intervals use "
            "cluster-robust errors. The comparison above takes the rows as independent, which "
            "makes it a rough guide: differences between groups can pass for extra spread or zeros."
        )
    if errors:
        choice.model = choice.model.refit(**errors)
    return choice


def _gain(fits: dict[str, Fit], pair: tuple[str, str]) -> float:
    return max(2 * (fits[pair[1]].llf - fits[pair[0]].llf), 0)


def _better_form(fits: dict[str, Fit], pair: tuple[str, str]) -> str | None:
    """The Poisson form, unless the boundary test prefers the negative binomial one."""
    fitted = [family for family in pair if family in fits]
    if len(fitted) < 2:
        return next(iter(fitted), None)
    return pair[bool(_gain(fits, pair) > BOUNDARY_TEST)]


def _explain_spread(fits: dict[str, Fit], pair: tuple[str, str], opening: str) -> list[str]:
    if not set(pair) <= set(fits):
        return []
    gain = _gain(fits, pair)
    verb, side = ("fits", "above") if gain > BOUNDARY_TEST else ("does not fit", "below")
    return [
        f"{opening}the {title(pair[1])} model {verb} detectably better than the {title(pair[0])}: "
        f"the likelihood ratio is {gain:,.1f}, {side} the {BOUNDARY_TEST} that a 5% test needs."
    ]


def _settle_zeros(choice: Choice, special: list[tuple[str, str]], grouped: bool) -> str:
    fits = choice.candidates
    plain = _better_form(fits, PLAIN) or "poisson"
    choice.reasons += _explain_spread(fits, PLAIN, "Of the two ordinary models, ")
    rivals = [family for pair in special if (family := _better_form(fits, pair))]
    if not rivals:
        return plain
    doubts = {family: _doubt(fits[family], fits[plain], grouped) for family in rivals}
    rival, *others = sorted(rivals, key=lambda family: (bool(doubts[family]), fits[family].aic))
    gap = fits[plain].aic - fits[rival].aic
    subject = (
        "There are no zeros at all. The zero-truncated model"
        if rival in TRUNCATED
        else f"Of the models with a part for the zeros, the best is the {title(rival)}, which"
    )
    comparison = (
        f"has an AIC {abs(gap):,.1f} {'lower' if gap > 0 else 'higher'} than the {title(plain)}"
    )
    if doubts[rival]:
        choice.reasons.append(f"{subject} {comparison}. {doubts[rival]}")
        return plain
    choice.reasons.append(f"{subject} {comparison}: a clear gain.")
    if others and fits[others[0]].aic - fits[rival].aic <= CLEAR_AIC_GAP:
        choice.reasons.append(
            f"The {title(others[0])} fits about as well, so the data cannot choose between them."
        )
    return rival


def _doubt(rival: Fit, plain: Fit, grouped: bool) -> str:
    """Any reason to keep the ordinary model, rather than a special treatment of zeros."""
    gap = plain.aic - rival.aic
    if gap <= CLEAR_AIC_GAP:
        return f"It would have to be more than {CLEAR_AIC_GAP} lower to displace the simpler model."
    at_edge = rival.family in INFLATED and np.min(vars(rival.distribution())["always_zero"]) < 1e-4
    if at_edge and gap <= CLEAR_GAP_AT_EDGE:
        return "But its zero part only walls off a few rows, so the simpler model stands."
    if rival.bic >= plain.bic and (grouped or judge_zeros(plain)[0] == 0):
        why = (
            "grouped rows flatter it"
            if grouped
            else "the simpler model expects about as many zeros as there are"
        )
        return f"But {why}, and BIC, a stricter score than AIC, prefers the simpler one."
    return ""


def _settle_errors(choice: Choice, family: str) -> tuple[str, dict[str, Any]]:
    """No likelihood here allows less spread than Poisson, and none allows every kind of more."""
    plainly_high = family == "poisson" and choice.dispersion(family) > PLAINLY_HIGH_DISPERSION
    strays = 1 if plainly_high else choice.strays(family)
    quasi = "quasipoisson" in choice.candidates
    if strays < 0 and quasi and not FAMILIES[family].extra and choice.strays("poisson") < 0:
        choice.reasons.append(
            "But the counts vary less than any of these models allows (dispersion "
            f"{choice.dispersion('poisson'):.2f}). Quasi-Poisson keeps the Poisson estimates and "
            "fits their errors to the smaller spread."
        )
        return "quasipoisson", {}
    if strays <= 0:
        return family, {}
    still = (
        f"But the counts vary more than the {title(family)} model allows "
        f"(dispersion {choice.dispersion(family):,.2f})"
    )
    if family == "poisson" and quasi:
        choice.reasons.append(f"{still}. Quasi-Poisson widens the intervals to match.")
        return "quasipoisson", {}
    # Robust errors can come out too small in a small sample; they are taken only to be safer.
    model = choice.candidates[family]
    if (model.refit(robust=True).bse / model.bse).mean() <= 1:
        return family, {}
    choice.reasons.append(f"{still}, so the intervals use robust errors, which allow for that.")
    return family, {"robust": True}
