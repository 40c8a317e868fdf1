"""Everything that a report says, before it is set as a page or as text."""

from collections.abc import Callable
from contextlib import suppress
from functools import cached_property

import numpy as np
import pandas as pd

from islands_glm.analysis.terms import term_tests
from islands_glm.families import FAMILIES
from islands_glm.fitting.result import Fit
from islands_glm.messages import listing, name_rows, quote

from . import effects, words
from .cautions import FEW_GROUPS, find_cautions
from .choice import Choice, title
from .script import write_script
from .study import Study

MOST_ROWS_NAMED = 200
MOST_ROWS_FOR_ALTERNATIVES = 50_000


class Findings:
    """The analysis of a study."""

    def __init__(self, study: Study) -> None:
        self.study, self.choice = study, Choice(study)
        self.model = model = self.choice.model
        self.notes = list(study.source.notes)
        if study.zero and not model.zero:
            self.notes.append(
                f"The zero formula {quote(study.zero)} plays no part in the ratios, because the "
                "chosen model has no zero part."
            )
        # With few groups or a wild row, robust errors can come out far too small by chance.
        self.cautious = bool(self.choice.wild) or (model.n_clusters or FEW_GROUPS) < FEW_GROUPS
        self.questions = []
        for question in effects.questions(study, model):
            try:
                model.predict(model.data.head(1).assign(**{question.variable: question.values[1]}))
                self.questions.append(question)
            except ValueError as error:
                self.notes.append(f"No ratio is given for {quote(question.variable)}. {error}")

        self.effects = self._with_safe_limits(self.ask)
        self.term_tests = term_tests(model)
        if self.cautious:
            ordinary = term_tests(self.ordinary)
            self.term_tests = self.term_tests.mask(
                ordinary["p_value"] > self.term_tests["p_value"], ordinary, axis=0
            )
        self.rate_ratios = self._with_safe_limits(_rate_ratios)
        self.odds_ratios = model.odds_ratios() if model.zero else None
        self.cautions = find_cautions(study, self.choice)
        self.paragraph = words.results_paragraph(self)
        self.code = write_script(self)

    @property
    def ordinary(self) -> Fit:
        """The chosen model, with errors that take the rows as independent."""
        return self.choice.candidates[self.model.family]

    def ask(self, model: Fit) -> pd.DataFrame:
        """A model's answers to the report's questions."""
        if any(question.by not in (None, *model.sample.source) for question in self.questions):
            model = model.refit(data=self.study.data)  # which has gained a column to group by
        tables = [question.ask(model) for question in self.questions]
        return pd.concat(tables or [pd.DataFrame(columns=effects.COLUMNS)], ignore_index=True)

    def _with_safe_limits(self, tabulate: Callable[[Fit], pd.DataFrame]) -> pd.DataFrame:
        """A table of the model's ratios, with other limits where its own would mislead."""
        table = tabulate(self.model)
        if self.cautious:
            ordinary = tabulate(self.ordinary)
            table = table.mask(ordinary["upper"] > table["upper"], ordinary, axis=0)
        # A ratio of 0 has a limit only by the profile likelihood, in a model with one part.
        plain = self.choice.candidates[self.choice.plain]
        if self.choice.poisson.boundary and (self.model.robust or self.model.zero):
            profiled = tabulate(plain)
            at_edge = (profiled["lower"] == 0) | (profiled["upper"] == np.inf)
            table = table.mask(at_edge, profiled, axis=0)
        return table

    @cached_property
    def beside(self) -> dict[str, pd.DataFrame]:
        """The effects under another model that the reader should see next to the chosen one."""
        if self.choice.mixed:
            return {"Mixed model": self.ask(self.choice.mixed)}
        if wild := self.choice.wild:
            data = self.study.data
            with suppress(ValueError):
                rest = self.ordinary.refit(data=data.iloc[np.delete(np.arange(len(data)), wild)])
                if len(table := self.ask(rest)) == len(self.effects):
                    return {f"Without {name_rows(data.index[wild])}": table}
        return {}

    @cached_property
    def alternatives(self) -> dict[str, pd.DataFrame]:
        """The effects under the simpler models, and then under the chosen one."""
        tables, model = {}, self.model
        simpler = ["poisson", "negbin1" if model.cluster else "quasipoisson", "negbin"]
        for family in simpler if model.nobs <= MOST_ROWS_FOR_ALTERNATIVES else []:
            if family != model.family and (other := self.choice.candidates.get(family)):
                if model.cluster:
                    other = other.refit(data=self.study.data, cluster=model.cluster)
                with suppress(ValueError):
                    tables[FAMILIES[family].title] = self.ask(other)
        same = {name: table for name, table in tables.items() if len(table) == len(self.effects)}
        return same | {f"{FAMILIES[model.family].title} (chosen)": self.effects}

    @property
    def parts(self) -> dict[str, pd.DataFrame]:
        """The ratios within each part of the model, for the terms that stand alone."""
        model, tables = self.model, {}
        if FAMILIES[model.family].zeros == "plain":
            return {}
        for part, table in {"count": self.rate_ratios, "zero": self.odds_ratios}.items():
            if table is None:
                continue
            design, names = model.sample.designs[part], model.names[model.parts == part]
            alone = [
                names[place]
                for name in design.variables
                if len(terms := effects.terms_with(model, name)) == 1
                and (name in self.study.levels or name in design.terms.bare)
                and not effects.partners(model, name)
                for place in design.spec.term_indices[terms[0]]
            ]
            if len(shown := table[table.index.isin(alone)]):
                tables[words.PARTS[FAMILIES[model.family].zeros, part]] = shown
        return tables

    @cached_property
    def comparison(self) -> pd.DataFrame:
        """A row for each candidate."""
        table = pd.DataFrame.from_dict(
            {
                family: (len(fit.params), fit.llf, fit.aic, fit.bic, fit.dispersion)
                for family, fit in self.choice.candidates.items()
            },
            orient="index",
            columns=["parameters", "log_likelihood", "aic", "bic", "dispersion"],
        )
        table.insert(3, "delta_aic", table["aic"] - table["aic"].min())
        return table

    @property
    def failures(self) -> list[str]:
        """Which candidates could not be fitted, and why."""
        failed = self.choice.not_fitted
        return [
            f"Not fitted: {listing(title(f) for f in failed if failed[f] == why)}. {why}"
            for why in dict.fromkeys(failed.values())
        ]

    @property
    def left_out(self) -> list[tuple[str, str]]:
        """The rows that were not used, as pairs of which and why."""
        asides = list(self.study.source.left_out.items())
        pairs = [(f"row {row}", why) for row, why in asides[:MOST_ROWS_NAMED]]
        if rest := [row for row, _ in asides[MOST_ROWS_NAMED:]]:
            pairs.append((name_rows(rest), "more rows that are not part of the table"))
        dropped = self.study.dropped.items()
        return pairs + [(name_rows(rows, MOST_ROWS_NAMED), why) for why, rows in dropped]


def _rate_ratios(model: Fit) -> pd.DataFrame:
    try:
        table = model.rate_ratios()
    except ValueError:  # y ~ 0 + group has means, and no ratios
        return pd.DataFrame(columns=["rate_ratio", "lower", "upper", "percent_change", "p_value"])
    if (edge := table.index.intersection(model.boundary)).size and not model.robust:
        with suppress(ValueError):
            table.update(model.rate_ratios(method="profile").loc[edge])
    return table
