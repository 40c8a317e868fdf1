"""`ig.live` and the widget, as far as they can be tried without a browser."""

import io
import math
import re

import numpy as np
import pandas as pd
import pytest
from catalogue import MAKERS, figure_named
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from PIL import Image
from scipy import special, stats
from sweeps import sweep

import islands_glm as ig
from islands_glm.interactive import Slider, TraceError
from islands_glm.interactive.still import still_picture
from islands_glm.interactive.tape import Tape

X = np.linspace(-2, 2, 9)


def curve_of(figure):
    return figure.scene().panels[0].marks[-1].coordinates


@pytest.mark.parametrize(
    ("function", "options"),
    [
        (lambda b: np.exp(b * X), {"x": X}),
        (lambda b: (X, np.exp(b * X)), {}),
        (lambda x, b: np.exp(b * x), {"x": list(X)}),
        (lambda b: {"mean": np.exp(b * X)}, {"x": pd.Series(X)}),
        (lambda b: [np.exp(b * x) for x in X], {"x": X}),
        (lambda b, base: base ** (b * X), {"x": X, "base": np.e}),
        (lambda b: np.exp(b * pd.Series(X)), {"x": X}),
        (lambda b: np.exp(b * X[:, None]), {"x": X}),
    ],
)
def test_the_usual_ways_to_write_a_curve(function, options):
    figure = ig.live(function, b=(0, 2), **options)
    figure.values = {"b": 0.4}
    assert_allclose(curve_of(figure)["x"], X)
    assert_allclose(curve_of(figure)["y"], np.exp(0.4 * X))


def test_a_small_move_leaves_the_axis_alone_and_a_large_one_stays_in_view():
    figure = ig.live(lambda b: np.exp(b * X), b=(-1, 1))
    opening = figure.scene().panels[0]
    assert opening.x.label == "Position in the array"
    figure.values = {"b": 0.1}
    assert figure.scene().panels[0].y == opening.y
    figure.values = {"b": 1}
    assert figure.scene().panels[0].y.high > np.exp(2)


def test_starting_values():
    figure = ig.live(
        lambda a, b=0.25, c=0, d=5: (a + b + c + d) * X,
        a=(0, 4),
        b=(0, 1),
        c=(0, 9, 1, 7),
        d=[1, 5],
    )
    assert figure.values == {"a": 2, "b": 0.25, "c": 7, "d": 5}


def assign(b):
    out = np.zeros(3)
    out[0] = b
    return out


def change_through_an_alias(b):
    first = b * X
    second = first
    second += 1
    return first


@pytest.mark.parametrize(
    ("function", "words"),
    [
        (lambda b: X if b > 0 else -X, "np.where"),
        (lambda b: max(b, 1) * X, "np.maximum"),
        (lambda b: math.exp(b) * X, "np.exp"),
        (lambda b: np.arange(int(b)), "plain number"),
        (lambda b: stats.poisson.cdf(np.arange(5), b), "poisson.cdf"),
        (lambda b: stats.zipf(1 + b).pmf(np.arange(5)), "zipf.pmf"),
        (lambda b: np.random.default_rng(1).poisson(b, 5), "list of values"),
        (lambda b: np.sort(b * X), "np.sort"),
        (lambda b: special.digamma(b + X**2), "psi"),
        (lambda b: X[b < X], "list of values"),
        (lambda b: (b * X).tolist(), "tolist"),
        (lambda b: {f"slope {b:.1f}": b * X}, "string"),
        (lambda b: b * X + np.random.default_rng().normal(size=9), "random numbers"),
        (assign, "list of values"),
        (change_through_an_alias, "in place"),
    ],
)
def test_what_cannot_be_traced_is_named(function, words):
    with pytest.raises(TraceError, match=re.escape(words)):
        ig.live(function, b=(0.5, 2))


def test_a_list_of_values_runs_what_cannot_be_traced():
    figure = ig.live(lambda mu: stats.poisson.cdf(np.arange(9), mu), mu=[1, 2, 5], kind="bars")
    figure.values = {"mu": 5}
    assert_allclose(curve_of(figure)["y1"], stats.poisson.cdf(np.arange(9), 5))


@pytest.mark.parametrize(
    ("function", "options", "words"),
    [
        (lambda a, b: a * X, {"a": (0, 1)}, "'b'"),
        (lambda a: a * X, {"a": (0, 1), "c": (0, 1)}, "'c'"),
        (lambda a: a * X, {"a": 3}, "at least one slider"),
        (lambda a: a * X, {"a": (2, 1)}, "lowest first"),
        (lambda a: a * X, {"a": (0, 1, 0)}, "step"),
        (lambda a: a * X, {"a": (0, 1, 0.1, 5)}, "runs from 0 to 1"),
        (lambda a: a * X, {"a": ("low", "high")}, "not a slider"),
        (lambda a: a * X, {"a": []}, "no values"),
        (lambda a: a * X, {"a": (0, 1), "x": X[1:]}, "differ in length"),
        (lambda a: a * X, {"a": (0, 1), "kind": "pie"}, "pie"),
        (lambda a: a * X, {"a": (0, 1), "ylim": (3, 3)}, "ylim"),
        (lambda a: None, {"a": (0, 1)}, "must return"),
        (lambda a: a * np.ones(200_001), {"a": (0, 1)}, "200,000"),
        (lambda a, b: a * b * X, {"a": range(30), "b": range(30)}, "900 combinations"),
    ],
)
def test_bad_input_names_its_cause(function, options, words):
    with pytest.raises(ValueError, match=re.escape(words)):
        ig.live(function, **options)


def test_the_functions_own_error_is_left_alone():
    with pytest.raises(ValueError, match="broadcast") as caught:
        ig.live(lambda a: a * X + np.ones(4), a=(0, 1))
    assert not isinstance(caught.value, TraceError)


def test_values_can_be_observed_and_are_checked():
    figure, seen = ig.live(lambda a, b: a * b * X, a=(0, 2), b=[1, 3]), []
    figure.observe(lambda change: seen.append(change.new), "values")
    figure.set_state({"_positions": {"a": 0.5, "b": 1}})  # as the browser sends it
    assert seen == [{"a": 0.5, "b": 3}]
    for bad in ({"a": 9}, {"b": 2}, {"c": 0}):
        with pytest.raises(ValueError):
            figure.values = bad
    assert figure.values == {"a": 0.5, "b": 3}


@settings(derandomize=True, deadline=None)
@given(st.floats(-1e6, 1e6), st.floats(1e-4, 1e6))
def test_a_default_slider_has_a_fine_step_and_starts_inside(low, width):
    slider = Slider("a", low, low + width)
    assert 99 <= width / slider.step <= 251
    assert slider.low < slider.start < slider.high


@settings(derandomize=True, deadline=None)
@given(st.floats(-1e9, 1e9), st.floats(1e-3, 1e9))
def test_stored_coordinates_stay_within_a_tenth_of_a_pixel(offset, spread):
    tape, exact = Tape(), offset + spread * np.linspace(0, 1, 23)
    stored = tape.steps.items[tape.record(exact)]["values"]
    assert_allclose(stored, exact, rtol=0, atol=spread * 1e-4 + abs(offset) * 1e-15)


@pytest.mark.parametrize("name", sweep(MAKERS, quick=lambda name: name.startswith("likelihood")))
def test_each_figure_is_described_and_has_a_still_picture(name):
    figure = figure_named(name)
    scene = figure.scene()
    assert len(figure._spec["description"].split()) >= 20
    assert all(len(control.label) > 3 for control in figure.controls.values())
    assert scene.readouts
    assert any(mark.style.get("label") for panel in scene.panels for mark in panel.marks)
    picture = np.asarray(Image.open(io.BytesIO(still_picture(scene))).convert("L"))
    assert 0.01 < (picture < 240).mean() < 0.8
