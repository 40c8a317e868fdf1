"""`ig.live` records the function's own values, at every setting, or refuses."""

import contextlib
import functools
import itertools
import re
import threading

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import special, stats
from scipy.special import expit
from small_functions import SETTINGS, SLIDERS, compiled, small_function, true_values

import islands_glm as ig
from islands_glm.interactive import Slider, TraceError, readers_function
from islands_glm.interactive.distributions import FORMULAS
from islands_glm.interactive.recording import trace
from islands_glm.interactive.replay import Replay

x = np.linspace(-2, 2, 9)
k = np.arange(9)
X = np.column_stack([np.ones(9), x])
TABLE = pd.DataFrame(X, columns=["one", "x"], index=k + 10)
SERIES = TABLE["x"]
GAPPY = SERIES.where(SERIES != 1)
PMF, FROZEN, MODELS = stats.poisson.pmf, stats.norm(1, 2), {"Poisson": stats.poisson, "f": np.exp}


def recorded(figure):
    """A function from the sliders' values to the record's curves, then its readouts."""
    scene = trace(figure.draw, figure.controls, figure._positions)
    curves = [mark.coordinates["y"] for panel in scene.panels for mark in panel.marks]
    return Replay(curves + [readout.text[1][0] for readout in scene.readouts])


@pytest.fixture
def no_comparison(monkeypatch):
    """Leave the tracer to be right by itself."""
    monkeypatch.setattr(readers_function, "compare", lambda *args: None)


def helper(beta):
    return np.exp(X @ beta)


class Model:
    def __call__(self, a, b):
        return np.exp(X @ [a, b])


def imports_inside(a, b):
    import numpy
    from scipy.stats import poisson

    return poisson(numpy.exp(X @ [a, b])).logpmf(k)


def adds_in_place(a, b):
    total, eta = np.zeros(9), a * x
    eta += b
    total += eta
    total *= a
    kept = a
    a += 1
    with np.errstate(all="ignore"):
        return total + kept * a


WORKS = [
    lambda a, b: (a * SERIES).std() + (b * SERIES).var(),
    lambda a, b: np.std(a * SERIES) + (a * x).std(),
    lambda a, b: (a * GAPPY).mean() + np.sum(b * GAPPY) + (a * GAPPY).min(),
    lambda a, b: np.log(SERIES + a).sum() + np.sqrt(a * SERIES - b).mean(),
    lambda a, b: (a * GAPPY).cumsum(),
    lambda a, b: np.clip(GAPPY, a, np.log(b - 1)) + np.clip(x, a, b),
    lambda a, b: (a * GAPPY).to_numpy().sum(),
    lambda a, b: (a * SERIES)[12] + (b * SERIES)[SERIES > 0].values,
    lambda a, b: (TABLE * [a, b]).sum(axis=1) + (a * TABLE).std().sum() + (b * TABLE)["x"],
    lambda a, b: a * x if np.isscalar(a) else x,
    lambda a, b: a * x if isinstance(a * b, float) and isinstance(a * x, np.ndarray) else x,
    lambda a, b: a * x if isinstance(a * SERIES, pd.Series) and not hasattr(a, "__len__") else x,
    lambda a, b: (a * k).astype(int) // 2 + (b * k).astype(int) % 3,
    lambda a, b: np.floor(np.log10(1000 + 0 * a)) + special.gamma(b * 2 + 1) // 1,
    lambda a, b: (a * np.sin(x) / 3).sum(),
    lambda a, b: np.exp(a * x.astype("float32") + b),
    lambda a, b: 1 / a + x,
    lambda a, b: X @ [a, b],
    lambda a, b: X @ (a, 2),
    lambda a, b: [a, b] @ X.T,
    lambda a, b: expit(X @ [a, b]) + special.gammaln(9 + X @ [a, b]),
    lambda a, b: np.where(X @ [a, b] + a > 0, 1, x),
    lambda a, b: np.maximum(X @ [a, b], 0),
    lambda a, b: ((k - X @ [a, b]) ** 2).sum(),
    lambda a, b: np.sum((SERIES - X @ [a, b]) ** 2),
    lambda a, b: np.exp(X @ np.array([a, b])),
    lambda a, b: np.dot(X, [a, b]) + X.dot([a, b]) + np.matmul(X, np.asarray([a, b])),
    lambda a, b: X.dot(np.array([a, b])),
    lambda a, b: np.column_stack([np.ones(9), x, x**2]) @ [a, b, a * b],
    lambda a, b: np.exp(TABLE @ [a, b]) * SERIES,
    lambda a, b: TABLE.dot(np.array([a, b])).std() + np.dot(TABLE, [a, b]),
    lambda a, b: TABLE[["one", "x"]].values @ [a, b],
    lambda a, b: np.array([a * x, b * x]).max(axis=0) + np.full(9, a) + np.full_like(k, b),
    lambda a, b: helper([a, b]),
    lambda a, b: ig.families.Poisson(np.exp(X @ [a, b])).logpmf(k).sum(),
    lambda a, b: ig.families.NegativeBinomial(X @ [5 + b, a], b + 0.1).pmf(k),
    lambda a, b: stats.poisson.logpmf(pd.Series(k), mu=np.exp(TABLE @ [a, b])).sum(),
    lambda a, b: stats.norm.logpdf(k, X @ [a, b], 2).sum(),
    lambda a, b: np.prod(stats.poisson.pmf(20 * k, b + 1)),
    lambda a, b: stats.nbinom(n=b, p=b / (b + np.exp(a))).pmf(range(9)),
    lambda a, b: PMF(k, b) + FROZEN.pdf(x - a) + MODELS["Poisson"].pmf(k, MODELS["f"](X @ [a, b])),
    Model(),
    functools.partial(lambda a, b, base: base ** (X @ [a, b]), base=2),
    imports_inside,
    adds_in_place,
]


@pytest.mark.parametrize("function", WORKS)
def test_what_readers_write_gives_its_own_values(function):
    replay = recorded(ig.live(function, **SLIDERS))
    for setting in SETTINGS[::2]:
        wanted = true_values(lambda **values: {"y": function(**values)}, setting)["y"]
        assert_allclose(replay(setting)[0], wanted, rtol=1e-6, atol=1e-14, err_msg=str(setting))


def through_a_view(a, b):
    whole = a * x
    part = whole[:3]
    part *= b
    return whole


def through_out(a, b):
    result = a * x
    np.multiply(result, b, out=result)
    return result


def falls_back(a, b):
    try:
        return x * (1 / (a - b - 0.5))
    except ZeroDivisionError:
        return x


def hides_a_refusal(a, b):
    with contextlib.suppress(Exception):
        if a > 1.9:
            return -x
    return a * x


@functools.cache
def cached(a):
    return a * x


@pytest.mark.parametrize(
    ("function", "words"),
    [
        (lambda a, b: a * SERIES + SERIES[::-1], "indexes differ"),
        (lambda a, b: (a * SERIES)[::-1] @ SERIES, "indexes differ"),
        (lambda a, b: a * np.ma.masked_less(x, 0), "MaskedArray"),
        (lambda a, b: x if type(a) is float else a * x, "`type` test"),
        (lambda a, b: (b * k).astype(int) & 1, "bitwise_and"),
        (lambda a, b: (b * 99 * k).astype("uint8"), "uint8"),
        (lambda a, b: k // (b * k).astype(int), "floor_divide"),
        (lambda a, b: ((a > 1) + (b > 2)) * x, "multiplying by 1.0"),
        (lambda a, b: round(a * b, 1) * x, "np.round"),
        (lambda a, b: {2.0: x}.get(a, -x), "dictionary"),
        (lambda a, b: x * (2 in a * x), "branch"),
        (lambda a, b: cached(a), "cache"),
        (lambda a, b: np.where(X @ [a, b] > 0, 1, x), "X @ np.array([a, b])"),
        (through_a_view, "in place"),
        (through_out, "in place"),
        (falls_back, "`try` in `falls_back`"),
        (hides_a_refusal, "branch"),
    ],
)
def test_the_tracer_itself_refuses_what_it_would_get_wrong(no_comparison, function, words):
    with pytest.raises(TraceError, match=re.escape(words)):
        ig.live(function, **SLIDERS)


def test_plain_calls_catch_what_the_tracer_cannot_see():
    calls, memo, buffer = itertools.count(), {}, np.zeros(9)

    def wears_out(b):
        return 1e-30 * b * x * (next(calls) < 50)

    def remembers(b):
        return memo.setdefault("y", b * x)

    def writes_into_a_buffer(b):
        np.multiply(x, 0 * b, out=buffer)
        return 2 * buffer + (b == 1.38)

    def matches_a_type(b):
        match b:
            case float() if b == 1.38:
                return -x
        return b * x

    for function in (wears_out, writes_into_a_buffer, matches_a_type):
        with pytest.raises(TraceError, match="returns other values"):
            ig.live(function, b=(0, 2))
    assert_array_equal(buffer, 0)
    # A memory that never changes again is only a constant.
    assert_array_equal(recorded(ig.live(remembers, b=(0, 2)))({"b": 2})[0], remembers(2))


def test_every_listed_value_is_compared():
    rng = np.random.default_rng(0)
    with pytest.raises(TraceError, match="n=7"):
        ig.live(lambda b, n: b * x + (n == 7) * rng.normal(), b=(0, 1), n=range(40))


def test_a_range_where_the_function_fails_is_refused():
    with pytest.raises(TraceError, match=r"fails at mu=-1 .*0 or more"):
        ig.live(lambda mu: ig.families.Poisson(mu).pmf(k), mu=(-1, 9))


def test_the_many_calls_leave_no_mark(capsys):
    def noisy(x, b):
        print(b)
        x *= b
        return x

    mine = x.copy()
    assert_allclose(recorded(ig.live(noisy, x=mine, b=(1, 3)))({"b": 3})[0], 3 * x)
    assert_array_equal(mine, x)
    assert capsys.readouterr().out == "2.0\n"


def test_a_series_given_as_x_stays_a_series():
    figure = ig.live(lambda x, b: b * x / x.std(), x=SERIES, b=(0, 2))
    assert_allclose(recorded(figure)({"b": 2})[0], 2 * SERIES / SERIES.std())


def check_small_functions(seeds):
    drawn = 0
    for source in map(small_function, seeds):
        function = compiled(source)
        try:
            replay = recorded(ig.live(function, **SLIDERS))
        except (ValueError, TypeError, AttributeError, KeyError) as error:
            if not isinstance(error, TraceError):  # then it must be the function's own error
                with pytest.raises(type(error)):
                    true_values(compiled(source), {"a": 0.0, "b": 1.5})
            continue
        drawn += 1
        for setting in SETTINGS:
            for got, want in zip(
                replay(setting), true_values(function, setting).values(), strict=True
            ):
                assert_allclose(got, want, 1e-6, 1e-9, err_msg=f"{setting}\n{source}")
    assert drawn > len(seeds) / 2, "refusing everything is no answer"


def test_small_functions_give_true_values_or_a_refusal():
    check_small_functions(range(40))


@pytest.mark.exhaustive
def test_many_small_functions_give_true_values_or_a_refusal():
    check_small_functions(range(40, 1000))


@pytest.mark.parametrize("name", FORMULAS)
def test_scipys_distributions_at_their_edges_and_beyond(no_comparison, name):
    family = getattr(stats, name)
    discrete = hasattr(family, "pmf")
    at = np.array([-3, -1, -0.5, 0, 0.25, 0.5, 1, 2, 3, 7, 7.5, 8, 60, np.nan])
    for method in ("pmf", "logpmf") if discrete else ("pdf", "logpdf"):

        def function(p, q, r, loc, scale, method=method):
            frozen = family(*(p, q, r)[: family.numargs], loc, *[scale][discrete:])
            return getattr(frozen, method)(at)

        ranges = dict.fromkeys(["p", "q", "r", "loc", "scale"], (-1, 9))
        replay = recorded(ig.live(function, **ranges, ylim=(0, 1)))
        edges = itertools.product([-1, 0, 0.3, 1, 2, 7], repeat=family.numargs)
        for shapes, (loc, scale) in itertools.product(edges, [(0, 1), (-1, 2.5), (1, 0)]):
            setting = dict(zip("pqr", (*shapes, 1, 1, 1), strict=False), loc=loc, scale=scale)
            with np.errstate(all="ignore"):
                wanted = getattr(family, method)(at, *shapes, loc, *[scale][discrete:])
            assert_allclose(replay(setting)[0], wanted, 1e-9, 1e-14, err_msg=f"{method} {setting}")


def test_a_negative_binomial_that_is_nearly_poisson_keeps_its_digits():
    figure = ig.live(
        lambda power: stats.nbinom.pmf(k, 10**power, 1 / (1 + 3 / 10**power)), power=(0, 9)
    )
    assert_allclose(recorded(figure)({"power": 9})[0], stats.poisson.pmf(k, 3), rtol=1e-6)


def test_scipy_and_pandas_are_the_same_for_everyone_else():
    kinds = stats.rv_discrete, stats.rv_continuous, pd.DataFrame, pd.Series
    before, seen = [dict(vars(kind)) for kind in kinds], []

    def function(mu):
        other = threading.Thread(target=lambda: seen.append(stats.poisson.cdf(0, 1)))
        other.start()
        other.join()
        return stats.poisson.pmf(k, mu)

    ig.live(function, mu=(1, 2, 1))
    with pytest.raises(TraceError):
        ig.live(lambda mu: stats.poisson.ppf(0.5, mu), mu=(1, 2))
    assert_allclose(seen, np.exp(-1))
    assert [dict(vars(kind)) for kind in kinds] == before
    assert function.__globals__["np"] is np


@pytest.mark.parametrize("rows", [10, 2000])
def test_a_matrix_times_a_list_is_a_few_steps_at_any_size(rows):
    design = np.random.default_rng(0).normal(size=(rows, 2))
    figure = ig.live(lambda a, b: np.exp(design @ [a, b]), **SLIDERS, ylim=(0, 9))
    assert len(figure._spec["steps"]) < 20


def test_the_sum_of_a_matrix_times_a_list_is_a_few_steps():
    design, y = np.random.default_rng(0).normal(size=(500, 2)), np.arange(500)

    def mean_square(a, b):
        return ((y - design @ [a, b]) ** 2).mean()

    figure = ig.live(mean_square, **SLIDERS)
    assert len(figure._spec["steps"]) < 40
    assert_allclose(recorded(figure)({"a": -2, "b": 3})[0], mean_square(-2, 3))


@pytest.mark.parametrize("pair", [False, True])
def test_an_unsorted_x_is_drawn_from_left_to_right(pair):
    mixed = np.random.default_rng(0).permutation(x)
    function = (lambda b: (mixed, np.exp(b * mixed))) if pair else (lambda b: np.exp(b * mixed))
    figure = ig.live(function, x=None if pair else mixed, b=(-1, 1))
    assert_allclose(recorded(figure)({"b": 0.5})[0], np.exp(0.5 * x))
    assert_array_equal(figure.scene().panels[0].marks[0].coordinates["x"], x)


def test_a_loop_keeps_its_order():
    turn = np.linspace(0, 2 * np.pi, 30)
    figure = ig.live(lambda b: (np.cos(turn), b * np.sin(turn)), b=(-1, 1))
    assert_allclose(recorded(figure)({"b": 1})[0], np.sin(turn))


def test_a_slider_shows_the_value_that_it_has():
    assert Slider("a", 0.05, 1, step=0.1).describe()["format"] == ".2f"
    assert Slider("a", 0, 1, step=0.1, value=0.25).describe()["format"] == ".2f"
    assert Slider("a", 0, 0.35, step=0.1).stops(300) == [0, 0.1, 0.2, 0.3]
