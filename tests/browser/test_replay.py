"""The browser's replay of each traceable function, held against numpy and scipy."""

import numpy as np
import pandas as pd
import pytest
from live_probe import FAULTS, marks_of, readouts_of, show
from numpy.testing import assert_allclose
from scipy import special, stats
from small_functions import SETTINGS, SLIDERS, compiled, small_function, true_values

import islands_glm as ig
from islands_glm.families import Hurdle, NegativeBinomial, Poisson, Truncated, ZeroInflated
from islands_glm.interactive import Axis, Line, LiveFigure, Panel, Scene, Slider, recipes
from islands_glm.interactive.distributions import FORMULAS

V = np.array([-40, -2.5, -1, -0.25, 0, 0.25, 0.5, 1, 1.5, 3, 150])
M = np.random.default_rng(0).normal(size=(2, 3, 4))
K = np.arange(1, 40)


def ufunc_case(name):
    ufunc = getattr(np, name, None) or getattr(special, name)
    if name.startswith(("bitwise", "invert")):
        return lambda a: ufunc(*(a < V, V[::-1] < a)[: ufunc.nin])
    if name in ("betaln", "xlogy", "xlog1py", "gamma"):  # on their usual domains
        return lambda a: ufunc(*(abs(a) * (K - (name[0] == "x")), K / 7)[: ufunc.nin])
    return lambda a: ufunc(*(a * V, V[:, None] + a - 1)[: ufunc.nin])


def running_total(a):
    total = np.zeros(3)
    for term in range(3000):
        total += a * term
    return total


CASES = {
    name: ufunc_case(name) for name in sorted({*recipes.PRIMITIVES, *recipes.UFUNCS} - {"where"})
}
CASES |= {
    f"{name} along {axis}": lambda a, name=name, axis=axis: getattr(np, name)(a + M, axis=axis)
    for name in ("sum", "prod", "max", "min", "mean", "var", "std", "cumsum", "cumprod")
    for axis in (None, 0, 1, -1)
}
CASES |= {
    "matrix times coefficients": lambda a: M[0] @ np.stack([a, 1, a**2, -a]),
    "matrix times a list": lambda a: np.dot(a * M[0], [a, 1, 2, 3]),
    "stacked matrices": lambda a: (a * M) @ M[0].T,
    "kept axes": lambda a: (a * M).sum(axis=(0, 2), keepdims=True) + M,
    "slices": lambda a: (a + M)[1, ::-1, None, [0, 2]].T,
    "masks": lambda a: (a + V)[V > 0],
    "joins": lambda a: np.concatenate([V, a * V, np.tile(a, 2), np.repeat(a + V, 2)]),
    "reshape": lambda a: np.moveaxis(a * M, 0, -1).reshape(4, -1) * np.arange(6),
    "where": lambda a: np.where(a < V, V, a),
    "booleans added": lambda a: (a < V) + (V > 0),
    "counted": lambda a: np.stack([(a < V).sum(), (a < V).any(), (a < V).all()]),
    "whole numbers": lambda a: (a * V).astype(int) + (a * V).round(1),
    "clip": lambda a: np.clip(V, -abs(a), None) + (a * V).clip(0, 1),
    "linspace": lambda a: np.linspace(a, 3 * a + 1, 7),
    "interp": lambda a: np.interp(a * V, [-1, 0, 2], [5, 1, 4]),
    "polyval": lambda a: np.polyval(np.stack([a, 2, -a]), V),
    "outer and diff": lambda a: np.diff(np.outer(a * V, np.append(V, a))),
    "like": lambda a: np.zeros_like(a * V) + np.ones_like(a * V) * a,
    "series": lambda a: a + np.exp(pd.Series(V / 50) * a),
    "huge beta": lambda a: special.betaln(K / 7, 1e12 * a * a),
    "whole gamma": lambda a: special.gamma(2 * a + np.arange(-3, 9)),
    "a long loop": running_total,
}


def replayed(page, functions):
    """What the browser makes of each function, at slider values other than the traced one."""

    def draw(a):
        marks = [Line(0, np.ravel(function(a))) for function in functions]
        return Scene([Panel(Axis("x", 0, 1), Axis("y", 0, 1), marks)])

    figure = LiveFigure(draw, {"a": Slider("a", -2, 2, value=0.7)}, title="", description="")
    element = show(page, figure)
    for a in (-1.5, 1.0, 2.0):
        element.get_by_role("slider").fill(f"{a:g}")
        yield np.float64(a), [mark["y"] for mark in marks_of(element)[0]]


def test_every_traceable_function(page):
    for a, results in replayed(page, CASES.values()):
        for (name, function), result in zip(CASES.items(), results, strict=True):
            with np.errstate(all="ignore"):
                wanted = np.ravel(function(a)).astype(float)
            assert_allclose(result, wanted, rtol=1e-10, atol=1e-12, err_msg=f"{name} at {a}")


def drawn_at(element, setting):
    """The heights of each curve, once the sliders have been moved as a reader moves them."""
    for name, value in setting.items():
        element.locator(f"[data-control={name}]").fill(f"{value:g}")
    return [mark["y"] for mark in marks_of(element)[0]]


def check_small_functions(page, seeds):
    drawn = 0
    for seed in seeds:
        source = small_function(seed)
        function = compiled(source)
        try:
            figure = ig.live(function, **SLIDERS)
        except (ValueError, TypeError, AttributeError, KeyError):
            continue  # tests/interactive holds the refusals to account
        drawn += 1
        element = show(page, figure)
        for setting in SETTINGS[seed % 13 :: 13]:
            wanted, where = true_values(function, setting), f"{setting}\n{source}"
            # A curve that does not move travels rounded to five digits.
            curves = [wanted["u"], wanted["v"]]
            assert_allclose(drawn_at(element, setting), curves, 1e-4, 1e-9, err_msg=where)
            words = readouts_of(element)["n"]
            number = words.replace("−", "-").replace("∞", "inf").replace("undefined", "nan")
            digits = 1e-4 if abs(wanted["n"]) < 1e12 else 1e-2
            assert_allclose(float(number), wanted["n"], digits, 1e-9, err_msg=where)
    assert drawn > len(seeds) / 2


def test_small_functions_are_drawn_with_their_own_values(page):
    check_small_functions(page, range(12))


@pytest.mark.exhaustive
def test_many_small_functions_are_drawn_with_their_own_values(page):
    check_small_functions(page, range(12, 150))


def test_scipy_stats_is_drawn_with_its_own_values(page):
    at = np.array([-1, 0, 0.5, 1, 2, 3, 4, 40])

    def function(a, b):
        curves = {}
        for name in FORMULAS:
            family = getattr(stats, name)
            shapes = (a, b, 2)[: family.numargs] if family.numargs > 1 else [b][: family.numargs]
            method = family.logpmf if hasattr(family, "pmf") else family.logpdf
            curves[name] = method(at, *shapes, loc=a - 3)
        return curves

    element = show(page, ig.live(function, x=at, a=(0, 4, 1), b=(-0.5, 1.5, 0.5)))
    for a, b in [(3, 0), (3, 0.5), (3, 1), (3, 1.5), (3, -0.5), (0, 0.5), (4, 1)]:
        with np.errstate(all="ignore"):
            wanted = list(function(a, b).values())
        assert_allclose(drawn_at(element, {"a": a, "b": b}), wanted, rtol=1e-9, atol=1e-13)


def test_a_matrix_times_a_list_is_drawn_as_a_curve_through_unsorted_data(page):
    x = np.random.default_rng(0).uniform(-2, 2, 50)
    X = np.column_stack([np.ones(50), x])
    element = show(page, ig.live(lambda a, b: np.exp(X @ [a, b]), x=x, **SLIDERS))
    assert_allclose(drawn_at(element, {"a": -1, "b": 2})[0], np.exp(-1 + 2 * np.sort(x)))
    path = element.locator(".ig-panel svg svg path").last.get_attribute("d")
    across = [float(vertex.split(",")[0]) for vertex in path[1:].split("L")]
    assert len(across) > 30 and across == sorted(across)


def test_families_replay_as_scipy(page):
    functions = [
        lambda a: Poisson(np.exp(a)).pmf(K),
        lambda a: NegativeBinomial(4.0, np.exp(a)).pmf(K),
        lambda a: Truncated(Poisson(np.exp(a))).pmf(K),
        lambda a: ZeroInflated(Poisson(3.0), special.expit(a)).pmf(K - 1),
        lambda a: Hurdle(Poisson(3.0), special.expit(a)).pmf(K),
    ]
    for a, results in replayed(page, functions):
        mu, share, three = np.exp(a), special.expit(a), stats.poisson(3)
        wanted = [
            stats.poisson.pmf(K, mu),
            stats.nbinom.pmf(K, 1 / mu, 1 / (1 + 4 * mu)),
            stats.poisson.pmf(K, mu) / stats.poisson.sf(0, mu),
            share * (K == 1) + (1 - share) * three.pmf(K - 1),
            share * three.pmf(K) / three.sf(0),
        ]
        assert_allclose(results, wanted, rtol=1e-9)


@pytest.mark.parametrize(
    "function",
    [
        lambda a: np.exp(a * 400 * V),
        lambda a: np.log(a * V),
        lambda a: 1 / (a * V),
        lambda a: np.sqrt(a - 5 + 0 * V),
        lambda a: 0 * a * V,
        lambda a: 1e-12 * a * V,
    ],
    ids=["overflow", "negative log", "pole", "nothing", "flat", "tiny"],
)
def test_awkward_curves_draw_nothing_broken(page, function):
    element = show(page, ig.live(function, x=V, a=(-2, 2)))
    for key in ("Home", "End"):
        element.get_by_role("slider").press(key)
        assert element.evaluate(FAULTS) == []
