"""Everything that a report says, before it is set as a page or as text."""

from functools import cached_property

import pandas as pd

from islands_glm.families import FAMILIES
from islands_glm.fitting.result import Fit
from islands_glm.messages import listing, name_rows, quote

from . import words
from .candidates import PLAIN
from .cautions import find_cautions
from .choice import choose, title
from .ratios import Ratio, Ratios
from .study import Study

MOST_ROWS_NAMED = 200


class Findings:
    """The analysis of a study."""

    def __init__(self, study: Study) -> None:
        self.study, self.choice = study, choose(study)
        self.model = model = self.choice.model
        self.rates = Ratios(study, model)
        self.odds = Ratios(study, model, "odds") if model.zero else None
        self.cautions = find_cautions(study, self.choice)
        self.paragraph = words.results_paragraph(study, self.choice, self.rates, self.odds)

    @cached_property
    def comparison(self) -> pd.DataFrame:
        """A row for each candidate."""
        table = pd.DataFrame.from_dict(
            {
                family: (len(fit.params), fit.llf, fit.aic, fit.bic, self.choice.dispersion(family))
                for family, fit in self.choice.candidates.items()
            },
            orient="index",
            columns=["parameters", "log_likelihood", "aic", "bic", "dispersion"],
        )
        table.insert(3, "delta_aic", table["aic"] - table["aic"].min())
        return table

    @property
    def left_out(self) -> list[tuple[str, str]]:
        """The rows that were not used, as pairs of which and why."""
        asides = list(self.study.source.left_out.items())
        pairs = [(f"row {row}", why) for row, why in asides[:MOST_ROWS_NAMED]]
        if rest := [row for row, _ in asides[MOST_ROWS_NAMED:]]:
            pairs.append((name_rows(rest), "more rows that are not part of the table"))
        dropped = self.study.dropped.items()
        return pairs + [(name_rows(rows, MOST_ROWS_NAMED), why) for why, rows in dropped]

    @property
    def columns(self) -> list[tuple[str, str, str]]:
        """Each column's name, role and contents."""
        study, described = self.study, []
        roles = {study.exposure: "exposure", study.group: "group", study.response: "count"}
        for name, values in study.data.items():
            name = str(name)
            if name in study.levels:
                sizes = values.value_counts()
                labels = (f"{level} ({sizes[level]:,})" for level in study.levels[name])
                contents = f"Categories, with their rows: {listing(labels, 12)}."
            elif name == study.group:
                sizes = values.value_counts().loc[lambda sizes: sizes > 0]
                span = " to ".join(f"{size:,}" for size in sorted({sizes.min(), sizes.max()}))
                contents = f"{len(sizes):,} groups of {span} rows."
            elif not pd.api.types.is_numeric_dtype(values):
                contents = f"{values.nunique():,} different values."
            else:
                contents = (
                    f"Numbers from {values.min():,.7g} to {values.max():,.7g}, with a mean of "
                    f"{values.mean():,.4g}."
                ).replace(" -", " −")
                if name == study.response:
                    contents += f" Zero in {(values == 0).sum():,} rows."
                elif name not in roles and 2 < values.nunique() <= 12 and (values % 1 == 0).all():
                    contents += f" If these are codes for categories, write C({name})."
            described.append((name, roles.get(name, "predictor"), contents))
        return described

    @cached_property
    def alternatives(self) -> dict[str, list[Ratio]]:
        """The rate ratios under the simpler models, beside those of the chosen one."""
        tables = {}
        for family in dict.fromkeys([PLAIN[0], "quasipoisson", PLAIN[1], self.model.family]):
            model = self.choice.candidates.get(family)
            if family == self.model.family:
                tables[FAMILIES[family].title] = self.rates.rows()
            elif model is not None and not (self.study.group and family == "quasipoisson"):
                model = model.refit(cluster=self.study.group) if self.study.group else model
                tables[FAMILIES[family].title] = Ratios(self.study, model, quick=True).rows()
        return tables

    @property
    def code(self) -> str:
        """Python that reads the data, compares the candidates and gives the ratios again."""
        study, model = self.study, self.model
        exposure = f", exposure={study.exposure!r}" if study.exposure else ""
        imports = ["import pandas as pd"] * any(" = pd.Categorical(" in line for line in study.code)
        lines = [*imports, "import islands_glm as ig", "", *study.code, ""]
        lines += [f"poisson = ig.fit({study.formula!r}, data{exposure})", "fits = {"]
        lines += [f"    {name!r}: {_call(fit)}," for name, fit in self.choice.candidates.items()]
        errors = f".refit(cluster={model.cluster!r})" if model.cluster else ""
        errors = errors or ".refit(robust=True)" * model.robust
        lines += [
            "}",
            "print(ig.compare(**fits).table)",
            "print(ig.check_dispersion(poisson), ig.check_zeros(poisson), sep='\\n')",
            "",
            f"model = fits[{model.family!r}]{errors}",
            *self.rates.code,
            *(self.odds.code if self.odds else []),
            "",
            f"ig.plots.rootogram({'poisson' if model.family == 'quasipoisson' else 'model'})",
            "ig.plots.residuals(model)",
            *(f"ig.plots.effect(model, {x!r})" for x in study.terms[0].bare),
        ]
        return "\n".join(lines) + "\n"

    @property
    def failures(self) -> list[str]:
        """Which candidates could not be fitted, and why."""
        failed = self.choice.not_fitted
        return [
            f"Not fitted: {listing(title(f) for f in failed if failed[f] == why)}. {why}"
            for why in dict.fromkeys(failed.values())
        ]

    @property
    def notes(self) -> list[str]:
        """How cells and options were taken, where there was a choice."""
        notes = list(self.study.source.notes)
        if self.study.zero and not self.model.zero:
            notes.append(
                f"The zero formula {quote(self.study.zero)} plays no part in the ratios, because "
                "the chosen model has no zero part."
            )
        return notes


def has_own_zero_formula(model: Fit) -> bool:
    """Whether a model has a zero part whose predictors are not those of its count part."""
    return model.zero not in (None, "~" + model.formula.split("~")[1])


def _call(model: Fit) -> str:
    if model.family == "poisson":
        return "poisson"
    zero = f", zero={model.zero!r}" if has_own_zero_formula(model) else ""
    return f"poisson.refit(family={model.family!r}{zero})"
