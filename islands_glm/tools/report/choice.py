"""Choose a model in the book's order: the design, the mean, the spread, and then the zeros."""

from contextlib import suppress

import numpy as np

from islands_glm.families import FAMILIES
from islands_glm.fitting.inference import exposure_caution
from islands_glm.fitting.result import Fit
from islands_glm.messages import format_p, listing, name_rows, quote

from . import mean
from .series import find_series
from .spelling import as_term
from .study import Study
from .verdicts import judge_zeros, strays

# Each special treatment of zeros, in its Poisson and its negative binomial form.
TRUNCATED = ("truncated_poisson", "truncated_negbin")
INFLATED = ("zip", "zinb")
HURDLE = ("hurdle_poisson", "hurdle_negbin")

BOUNDARY_TEST = 2.71  # the 5% point of the likelihood ratio for alpha = 0
LEVEL_GAP = 2  # of AIC, by which NB1 must beat the better-known NB2
CLEAR_AIC_GAP = 4
# A zero-inflated model can gain that much by walling off a few chance zeros, so it needs more.
CLEAR_GAP_AT_EDGE = 10
ROWS_A_PARAMETER = 4
FEWEST_ZEROS_TO_EXPLAIN = 5
ZEROS_A_COEFFICIENT = 10


def title(family: str) -> str:
    """A family's name as it stands inside a sentence."""
    name = FAMILIES[family].title
    return name if name == "Poisson" else name[0].lower() + name[1:]


class Choice:
    """The model to report, the steps that led to it, and the candidates with ordinary errors."""

    def __init__(self, study: Study) -> None:
        self.study = study
        self.reasons: list[str] = []
        self.not_fitted: dict[str, str] = {}
        self.added: list[mean.Addition] = []
        self.wild: list[int] = []
        self.candidates = {"poisson": _first_fit(study)}
        self.first_dispersion = self.poisson.dispersion

        found = mean.missing_terms(study, study.formula)
        if study.is_binary:
            self.plain, family, robust = "poisson", "poisson", True
            self.reasons.append(
                "The outcome is only ever 0 or 1, so its mean settles its spread and its zeros. "
                "Poisson regression estimates the ratios, and robust errors allow for the rest."
            )
        else:
            found = self._settle_mean(found)
            self._fit_candidates()
            self.plain = "poisson" if self.wild else self._settle_spread()
            family, robust = self._settle_errors(self._settle_zeros())

        # A missing bend would pass for a series in any table that is sorted by its predictor.
        bends = [each.change for each in found if each.about.startswith("a bend")][:1]
        fuller = (
            self.poisson.refit(formula=self.poisson.formula + bends[0]) if bends else self.poisson
        )
        self.series = find_series(study, fuller)
        cluster = self.series.add_blocks(study) if self.series else study.group
        self.model = self.candidates[family]
        if cluster or robust:
            self.model = self.model.refit(data=study.data, cluster=cluster, robust=not cluster)
        if cluster:
            related = f"Rows with the same {quote(cluster)}" if study.group else "Neighbouring rows"
            self.reasons.append(
                f"{related} are related, so the intervals use cluster-robust errors. The steps "
                "above take the rows as independent, which makes them a rough guide: what related "
                "rows share can pass for extra spread or zeros."
            )
        self.missing = mean.still_missing(study, self.model, found)
        self.mixed = self._fit_mixed() if study.group and not study.is_binary else None

    @property
    def poisson(self) -> Fit:
        """The Poisson fit."""
        return self.candidates["poisson"]

    @property
    def checked(self) -> list[str]:
        """The families on the way to the chosen one, whose spread and zeros are worth showing."""
        families = dict.fromkeys(["poisson", self.plain, self.model.family])
        return [] if self.study.is_binary else [f for f in families if f != "quasipoisson"]

    def _settle_mean(self, found: list[mean.Addition]) -> list[mean.Addition]:
        """Blame the mean for any extra spread that it can explain. Return what it may yet lack."""
        study = self.study
        if strays(self.poisson) <= 0:
            return found
        start = f"The counts look overdispersed (dispersion {self.poisson.dispersion:,.2f})"
        self.wild = mean.wild_rows(study, self.poisson)
        self.added = [] if self.wild else mean.terms_behind_spread(study, found)
        if self.wild:
            self.reasons.append(
                f"{start}, but not without {name_rows(study.data.index[self.wild])}. A few rows "
                "do not call for another family: they stay in, with robust errors."
            )
        elif self.added:
            formula = study.formula + "".join(addition.change for addition in self.added)
            self.candidates["poisson"] = study.fit(formula)
            terms = listing(f"{each.about} ({format_p(each.p_value)})" for each in self.added)
            self.reasons.append(
                f"{start}, but not once the mean has {terms}: the dispersion is "
                f"then {self.poisson.dispersion:.2f}. So every model here has that mean."
            )
            return []
        else:
            self.reasons.append(
                f"{start}, and no bend, interaction or wild row that was tried explains that."
            )
        return found

    def _fit_candidates(self) -> None:
        study = self.study
        if study.zero:
            # A fault in the zero formula is the user's to correct, and no reason to pass models by.
            study.fit(study.formula.split("~")[0] + study.zero)
        special = TRUNCATED if study.y.min() > 0 else INFLATED + HURDLE
        for family in ["quasipoisson", "negbin", "negbin1", *special]:
            fits, failure = [], "There are too few rows for a model with two parts."
            for zero in self._zero_formulas() if FAMILIES[family].zero_prefix else [None]:
                try:
                    fits.append(study.fit(self.poisson.formula, family, zero=zero))
                except ValueError as error:
                    failure = str(error)
            if not fits:
                self.not_fitted[family] = failure
                continue
            best = min(fits, key=lambda fit: fit.aic)
            # Its odds ratios are given only for a formula that is spelt out. A caution says why.
            self.candidates[family] = best.refit(zero=best.zero) if exposure_caution(best) else best

    def _zero_formulas(self) -> list[str | None]:
        """The user's; else the usual one, and a constant if zeros or rows are scarce."""
        y, size = self.study.y, len(self.poisson.params)
        if self.study.zero or size == 1:
            return [self.study.zero]
        rarer = min((y == 0).sum(), (y > 0).sum())
        usual = rarer >= FEWEST_ZEROS_TO_EXPLAIN and len(y) >= ROWS_A_PARAMETER * 2 * size
        scarce = not usual or rarer < ZEROS_A_COEFFICIENT * size
        constant = scarce and len(y) >= ROWS_A_PARAMETER * (size + 1)
        return [zero for zero, wanted in [(None, usual), ("~ 1", constant)] if wanted]

    def _better_form(self, poisson: str, negbin: str) -> str | None:
        """The Poisson form, unless the boundary test prefers the negative binomial one."""
        fitted = [family for family in (poisson, negbin) if family in self.candidates]
        if len(fitted) < 2:
            return next(iter(fitted), None)
        return negbin if self._gain(poisson, negbin) > BOUNDARY_TEST else poisson

    def _gain(self, smaller: str, larger: str) -> float:
        return max(2 * (self.candidates[larger].llf - self.candidates[smaller].llf), 0)

    def _settle_spread(self) -> str:
        fits = self.candidates
        if not {"negbin", "negbin1"} <= set(fits):
            return self._better_form("poisson", "negbin") or "poisson"
        lead = fits["negbin"].aic - fits["negbin1"].aic
        form = "negbin1" if lead > LEVEL_GAP else "negbin"
        gain = self._gain("poisson", form)
        verb, side = ("fits", "above") if gain > BOUNDARY_TEST else ("does not fit", "below")
        self.reasons.append(
            f"A negative binomial {verb} detectably better than the Poisson: the likelihood ratio "
            f"is {gain:,.1f}, {side} the {BOUNDARY_TEST} that a 5% test needs."
        )
        if gain <= BOUNDARY_TEST:
            return "poisson"
        self.reasons.append(
            "The data cannot say whether the extra spread is level (NB1) or fans out with the mean "
            "(NB2), so the usual NB2 stands."
            if abs(lead) <= LEVEL_GAP
            else f"The extra spread {'is level (NB1)' if lead > 0 else 'fans out (NB2)'}: that "
            f"form's AIC is {abs(lead):,.1f} lower than the other's."
        )
        return form

    def _settle_zeros(self) -> str:
        fits, plain = self.candidates, self.plain
        forms = (self._better_form(*pair) for pair in (TRUNCATED, INFLATED, HURDLE))
        doubts = {family: self._doubt(fits[family], fits[plain]) for family in forms if family}
        if not doubts or self.wild:
            return plain
        rival, *others = sorted(doubts, key=lambda family: (bool(doubts[family]), fits[family].aic))
        gap = fits[plain].aic - fits[rival].aic
        subject = (
            f"There are no zeros at all. The {title(rival)} model"
            if rival in TRUNCATED
            else f"Of the models with a part for the zeros, the best is the {title(rival)}, which"
        )
        self.reasons.append(
            f"{subject} has an AIC {abs(gap):,.1f} {'lower' if gap > 0 else 'higher'} than the "
            f"{title(plain)}. {doubts[rival] or 'That is a clear gain.'}"
        )
        if doubts[rival]:
            return plain
        if others and fits[others[0]].aic - fits[rival].aic <= CLEAR_AIC_GAP:
            self.reasons.append(f"The {title(others[0])} fits about as well.")
        return rival

    def _doubt(self, rival: Fit, plain: Fit) -> str:
        """Any reason to keep the ordinary model, rather than a special treatment of zeros."""
        gap = plain.aic - rival.aic
        if gap <= CLEAR_AIC_GAP:
            return f"It would have to be more than {CLEAR_AIC_GAP} lower to displace it."
        at_edge = rival.family in INFLATED and np.min(vars(rival.fitted)["always_zero"]) < 1e-4
        if at_edge and gap <= CLEAR_GAP_AT_EDGE:
            return "But its zero part only walls off a few rows, so the simpler model stands."
        if rival.bic >= plain.bic and (self.study.group or judge_zeros(plain)[0] == 0):
            why = "grouped rows flatter it" if self.study.group else "the zeros are not in excess"
            return f"But {why}, and BIC, a stricter score than AIC, prefers the simpler model."
        return ""

    def _settle_errors(self, family: str) -> tuple[str, bool]:
        """No likelihood here allows less spread than Poisson, or every kind of more."""
        model, quasi = self.candidates[family], "quasipoisson" in self.candidates
        if self.wild:
            return family, True
        side = strays(model)
        too_even = side < 0 and not FAMILIES[family].extra and strays(self.poisson) < 0
        if quasi and (too_even or (side > 0 and family == "poisson")):
            self.reasons.append(
                f"But the counts vary {'less' if too_even else 'more'} than the Poisson model "
                f"allows (dispersion {self.poisson.dispersion:,.2f}). Quasi-Poisson keeps its "
                "estimates, and fits their standard errors to that spread."
            )
            return "quasipoisson", False
        # Robust errors can come out too small in a small sample; they are taken only to be safer.
        if side <= 0 or (model.refit(robust=True).bse / model.bse).mean() <= 1:
            return family, False
        self.reasons.append(
            f"But the counts vary more than the {title(family)} model allows (dispersion "
            f"{model.dispersion:,.2f}), so the intervals use robust errors."
        )
        return family, True

    def _fit_mixed(self) -> Fit | None:
        """The groups may account for the extra spread, so the family is chosen afresh."""
        fits, formula = [], f"{self.poisson.formula} + (1 | {as_term(str(self.study.group))})"
        if self.model.family not in TRUNCATED:
            for family in ("poisson", "negbin", "negbin1"):
                with suppress(ValueError):
                    fits.append(self.study.fit(formula, family))
        return min(fits, key=lambda fit: fit.aic, default=None)


def _first_fit(study: Study) -> Fit:
    poisson = study.fit(study.formula)
    if poisson.df_resid < 2:
        raise ValueError(
            f"The model has {len(poisson.params)} coefficients for {poisson.nobs} rows, which "
            "leaves nothing to check it against. Use fewer terms or merge labels."
        )
    if study.group:
        groups = poisson.design_matrices()[0].groupby(study.rows[study.group].to_numpy())
        if groups.ngroups <= int(np.sum((groups.max() == groups.min()).all())):
            raise ValueError(
                f"{quote(study.group)} has {groups.ngroups} group{'s' * (groups.ngroups > 1)}, and "
                "the formula gives each a mean of its own. The predictors' effects cannot be told "
                "from chance differences between groups: that takes several groups of each kind."
            )
    return poisson
