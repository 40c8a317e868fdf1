"""Python that reads the data, fits the models and prints the report's numbers again."""

from typing import TYPE_CHECKING

from islands_glm.fitting.result import Fit

if TYPE_CHECKING:
    from .findings import Findings


def write_script(findings: "Findings") -> str:
    """A script that still runs when the line ``model = ...`` names another of its fits."""
    study, choice, model = findings.study, findings.choice, findings.model
    design = {"exposure": study.exposure, "frequency": study.frequency}
    options = "".join(f", {key}={name!r}" for key, name in design.items() if name)
    errors = f".refit(cluster={model.cluster!r})" if model.cluster else ""
    lines = [
        "import matplotlib.pyplot as plt",
        "import pandas as pd",
        "import islands_glm as ig",
        "",
        *study.code,
        "",
        f"poisson = ig.fit({model.formula!r}, data{options})",
        "fits = {",
        *(f"    {family!r}: {_call(fit)}," for family, fit in choice.candidates.items()),
        "}",
    ]
    if not study.is_binary:
        lines += [
            "print(ig.compare(**fits).table.to_string())",
            "print(ig.check_dispersion(poisson), ig.check_zeros(poisson), sep='\\n')",
        ]
    lines += ["", "", "def show(fit):", "    print(fit.summary())"]
    if study.predictors:
        lines.append("    print(ig.term_tests(fit).to_string())")
    else:
        unit = f".assign(**{{{study.exposure!r}: 1}})" if study.exposure else ""
        mixed = ", group='average' if fit.group else None" * bool(choice.mixed)
        lines.append(f"    print(fit.predict_mean(data.head(1){unit}{mixed}).to_string())")
    for question in findings.questions:
        table = f"ig.contrast(fit, {question.code}).to_string()"
        line = f"print({question.variable!r}, {table}, sep='\\n')"
        in_count_part = question.variable in choice.poisson.sample.predictors
        lines.append(f"    {line}" if in_count_part else f"    if fit.zero:\n        {line}")
    errors = errors or ".refit(robust=True)" * model.robust
    lines += ["", "", f"model = fits[{model.family!r}]{errors}", "show(model)"]
    if findings.cautious:
        lines += ["# Each interval is the wider of that one and this.", "show(fits[model.family])"]
    if choice.poisson.boundary and (model.robust or model.zero):
        lines += ["# A ratio of 0 takes its limit from this fit.", f"show(fits[{choice.plain!r}])"]
    if mixed_fit := choice.mixed:
        lines.append(
            f"show(poisson.refit(formula={mixed_fit.formula!r}, family={mixed_fit.family!r}))"
        )
    if choice.wild:
        lines.append(
            f"show(poisson.refit(data=data.iloc[~pd.RangeIndex(len(data)).isin({choice.wild})]))"
        )
    lines += [
        "",
        "ig.plots.residuals(model)",
        *(f"ig.plots.effect(model, {x!r})" for x in _drawn(findings)),
        "plt.show()",
    ]
    return "\n".join(lines) + "\n"


def _drawn(findings: "Findings") -> list[str]:
    asked = {question.variable for question in findings.questions}
    return [name for name in findings.choice.poisson.sample.predictors if name in asked][:8]


def _call(model: Fit) -> str:
    if model.family == "poisson":
        return "poisson"
    zero = model.specification.zero
    return f"poisson.refit(family={model.family!r}" + f", zero={zero!r}" * bool(zero) + ")"
