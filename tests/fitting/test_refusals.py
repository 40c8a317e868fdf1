"""Bad input is refused with the column, the rows and the cure."""

import numpy as np
import pandas as pd
import pytest

import islands_glm as ig


@pytest.mark.parametrize(
    ("formula", "message"),
    [
        ("y ~ x | g", "zero="),
        ("y ~ x + (x | g)", "random slopes.*glmmTMB"),
        ("y ~ x + (1 + x | g)", "random slopes"),
        ("y ~ (1 | g) + (1 | h)", "crossed groups"),
        ("y ~ x + (1 | g/h)", "nested"),
        ("y ~ x * (1 | g)", "one intercept"),
        ("y ~ g + (1 | g)", "nothing for"),
        ("y ~ x + (1 | site)", "no column 'site'"),
        ("y ~ cr(x, 3)", r"use ns\(x, 3\)"),
        ("y ~ ns(x)", "whole number of columns"),
        ("y ~ x + offset(np.log(hours))", "exposure="),
        ("y ~ x + x**2", r"I\(x\*\*2\)"),
        ("y ~ x^2", r"I\(x\*\*2\)"),
        ("y ~ I(x^2)", r"write \*\*"),
        ("y ~ Hours", "Did you mean 'hours'"),
        ("y ~ np.log(huors)", "Did you mean 'hours'"),
        ("y ~ body mass", "`body mass`"),
        ("y ~ factor(g)", r"Write C\("),
        ("y ~ np.log(x)", r"'np.log\(x\)' is infinite or undefined in rows 1, 4"),
        ("y ~ np.log(g)", "'g' holds text"),
        ("y ~ pd.cut(x, [-1, 0, 1])", "nan in rows 6, 9"),
        ("y ~ np.where(x > 0, 'a', 'b')", r"in C\("),
        ("y ~ x +", "Cannot read"),
        ("~ x", "no response"),
        ("y + x ~ g", "one count"),
        ("y ~ y + x", "both sides"),
        ("y ~ 0", "at least one term"),
        (
            "y ~ x + I(3.28 * x + 1) + g",
            r"'I\(3.28 \* x \+ 1\)' can be worked out from 'Intercept' and 'x',",
        ),
        ("y ~ C(x) + g", r"302 parameters, and only 300 .* 'C\(x\)' alone"),
    ],
)
def test_formula(survey, formula, message):
    with pytest.raises(ValueError, match=message):
        ig.fit(formula, survey().assign(**{"body mass": 1.0}))


@pytest.mark.parametrize(
    ("name", "value", "message"),
    [
        ("y", -1, "'y' is negative in row 5"),
        ("y", 2.5, "'y' is not a whole number in row 5 .*exposure="),
        ("y", 1e16, "'y' is above"),
        ("y", "many", "'y' holds text .* row 5 .*'many'"),
        ("x", np.inf, "'x' is not a finite number in row 5"),
        ("x", "n/a", "'x' holds text .* row 5 .*'n/a'"),
        ("hours", 0, "'hours' is zero or negative in row 5"),
    ],
)
def test_cell(survey, name, value, message):
    data = survey().astype({name: object})
    data.loc[5, name] = value
    with pytest.raises(ValueError, match=message):
        ig.fit("y ~ x", data, exposure="hours")


@pytest.mark.parametrize(
    ("name", "values", "message"),
    [
        ("y", 0, "zero in every row"),
        ("x", np.nan, "no complete rows .*'x' is missing in 300"),
        ("x", 3, "'x' has the same value"),
        ("x", "bay", "'x' is 'bay' in every row"),
        ("x", ["1", "2", "3"] * 100, r"numbers stored as text.*C\(x\)"),
        ("x", ["1,5", "2,25"] * 150, "decimal commas"),
        ("x", [f"{i} kg" for i in range(50)] * 6, "'x' holds text"),
        ("x", pd.date_range("2020-01-01", periods=300), "Timedelta"),
        ("x", [[1]] * 300, "lists"),
    ],
)
def test_column(survey, name, values, message):
    with pytest.raises(ValueError, match=message):
        ig.fit("y ~ x", survey().assign(**{name: values}))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"family": "gaussian"}, "Choose from: poisson"),
        ({"family": "truncated_poisson"}, "'y' is zero in rows"),
        ({"zero": "~ g"}, "no zero part"),
        ({"family": "zip", "zero": "y ~ g"}, "zero='~ g'"),
        ({"family": "zip", "zero": "~ x + I(-x)"}, "out of the zero formula"),
        ({"exposure": np.ones(300)}, "name of one column"),
        ({"cluster": "place"}, "only one group"),
        ({"robust": "g"}, "cluster="),
        ({"weights": "hours"}, "frequency='column'.*exposure='column'"),
        ({"offset": np.zeros(300)}, "exposure='column'"),
        ({"clusters": "g"}, "Did you mean 'cluster'"),
        ({"frequency": "hours"}, "'hours' is not a whole number"),
        ({"frequency": "y"}, "no other role"),
    ],
)
def test_option(survey, options, message):
    with pytest.raises(ValueError, match=message):
        ig.fit("y ~ x", survey().assign(place="here"), **options)


def test_empty_interaction_cell_is_named(survey):
    with pytest.raises(ValueError, match=r"g\[T.c\]:h\[T.v\]' is 0 in every row"):
        ig.fit("y ~ g * h", survey().query("g != 'c' or h != 'v'"))


def test_names_that_would_be_ambiguous(survey):
    with pytest.raises(ValueError, match="Two parameters would be called 'alpha'"):
        ig.fit("y ~ alpha", survey().rename(columns={"x": "alpha"}), "negbin")
    with pytest.raises(ValueError, match="More than one column is called 'x'"):
        ig.fit("y ~ x", survey().rename(columns={"hours": "x"}))


def test_too_many_levels_are_refused_before_the_matrix_is_built(survey):
    with pytest.raises(ValueError, match="'tag' has 2,500 levels"):
        ig.fit("y ~ tag", survey(n=5000).assign(tag=[f"t{i // 2}x{i // 2}" for i in range(5000)]))


def test_what_looks_odd_but_is_meant(survey):
    def square(values):
        return values**2

    centre = 0.5
    data = survey().assign(code=["1", "2"] * 150).rename(columns={"hours": "watch time"})
    model = ig.fit("y ~ square(x - centre) + C(code) + np.log(`watch time`)", data)
    plain = data.assign(a=square(data.x - centre), b=data.code == "2", c=np.log(data["watch time"]))
    np.testing.assert_allclose(model.predict(data), ig.fit("y ~ a + b + c", plain).predict())
    dotted = ig.fit("y ~ .", data[["y", "x", "watch time"]], exposure="watch time")
    assert dotted.params.index.tolist() == ["Intercept", "x"]
