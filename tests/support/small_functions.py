"""Small random functions of two sliders, with steps that a tracer finds easy and hard."""

import random

import numpy as np
import pandas as pd
from scipy import special, stats

SLIDERS = {"a": (-2, 2, 0.5), "b": (0, 3, 0.5)}
SETTINGS = [{"a": a / 2, "b": b / 2} for a in range(-4, 5) for b in range(7)]

NUMBERS = ["a", "b", "a", "b", "2", "0.5", "(a * b)", "(a - 1)"]
ARRAYS = ["x", "k", "s", "s", "gappy", "shuffled", "(X @ [a, b])", "(table @ np.array([b, a]))"]
TO_NUMBER = [
    *("{v}." + name + "()" for name in ("sum", "mean", "std", "var", "min", "max", "prod")),
    *("np." + name + "({v})" for name in ("sum", "mean", "std", "max")),
    *("{v}[1]", "({v} > {n}).sum()", "({n} + {n})", "({n} * {n})", "(({n} > 0) + ({n} > 1))"),
    *("({n} if np.isscalar({n}) else 7)", "({n} if isinstance({n}, float) else 7)"),
    *("(7 if type({n}) is float and {n} > 2.7 else {n})", "np.dot({v}, {v})", "({v} @ {v})"),
]
TO_ARRAY = [
    *("({v} " + sign + " {n})" for sign in ("+", "-", "*", "*", "/", "//", "%")),
    *("({v} " + sign + " {v})" for sign in "+-*"),
    *("np." + name + "({v})" for name in ("log", "sqrt", "abs", "tanh", "cumsum", "asarray")),
    *("np.where({v} > {n}, {v}, {n})", "np.maximum({v}, {n})", "np.clip({v}, -1, {n})"),
    *("{v}[::-1]", "{v}.cumsum()", "{v}.copy()", "({v} ** 2)", "special.expit({v})"),
    *("(k * {n}).astype(int)", "((k * a).astype(int) & 1)", "((k * b).astype(int) // 2)"),
    *("({v} if hasattr({v}, 'index') else -{v})", "np.full(5, {n})"),
    *(
        "stats.poisson.pmf(k, {n})",
        "stats.binom(4, {n} / 3).logpmf(k)",
        "stats.norm.pdf({v}, a, b)",
    ),
    *("stats.nbinom.pmf(k, b, {n} / 2)", "stats.gamma.logpdf(x, {n}, scale=b)"),
]
STATEMENTS = [
    *["u = {v}", "w = {v}"] * 3,
    *("w = u", "w = u[::-1]", "u += {n}", "u *= {n}", "w -= {v}", "np.add(u, {n}, out=u)"),
    "u += np.where((a == 2) & (b == 1), 1.0, 0.0)",
    "try:\n        u = u * (1 / a)\n    except ZeroDivisionError:\n        pass",
    "calls.append(a); u = u + len(calls) // 20",
]


def small_function(seed):
    """The source of a function `f(a, b)`."""
    rng = random.Random(seed)

    def fill(template, depth):
        while "{n}" in template or "{v}" in template:
            hole, leaves, branches = ("{n}", NUMBERS, TO_NUMBER)
            if "{v}" in template:
                hole, leaves, branches = ("{v}", [*ARRAYS, *"uuuwww"], TO_ARRAY)
            deeper = depth and rng.random() < (0.7 if hole == "{v}" else 0.3)
            part = fill(rng.choice(branches), depth - 1) if deeper else rng.choice(leaves)
            template = template.replace(hole, part, 1)
        return template

    lines = [f"u, w = {rng.choice(['a * x', 'np.ones(5)', 'a * s'])}, b + gappy"]
    lines += [fill(rng.choice(STATEMENTS), 2) for _ in range(rng.randrange(3))]
    lines.append(fill("return dict(u=1.0 * u, v={v}, n={n})", 2))
    return "def f(a, b):\n    " + "\n    ".join(lines)


def compiled(source):
    """The function, with data of its own."""
    x = np.array([-1.5, -0.25, 0, 0.75, 2])
    X = np.column_stack([np.ones(5), x])
    names = {"np": np, "special": special, "stats": stats, "calls": [], "x": x, "X": X}
    names |= {"k": np.arange(5), "s": pd.Series(x + 1), "table": pd.DataFrame(X)}
    names |= {"gappy": pd.Series([1, np.nan, 3, -2, 0]), "shuffled": pd.Series(x, [3, 1, 4, 0, 2])}
    exec(source, names)
    return names["f"]


def true_values(function, setting):
    """What a plain call returns: with Python's floats or, where they raise, with numpy's."""
    with np.errstate(all="ignore"):
        try:
            returned = function(**setting)
        except (ArithmeticError, AttributeError, TypeError):
            returned = function(**{name: np.float64(v) for name, v in setting.items()})
    return {name: np.asarray(value, dtype=float) for name, value in returned.items()}
