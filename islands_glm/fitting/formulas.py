"""Read a formula: which columns it uses, and whether it says what its writer meant."""

import ast
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from typing import Any

from formulaic import Formula
from formulaic.errors import FormulaicError
from formulaic.parser.algos.tokenize import tokenize
from formulaic.utils.code import format_expr, sanitize_variable_names


@dataclass(frozen=True)
class Terms:
    """One side of a formula.

    `bare` are the names that stand as terms by themselves. `inner` are those inside Python code
    such as np.log(x), which may also be constants, and `called` are its functions. `levels` are
    the inner names that C() makes into categories.
    """

    formula: Any
    bare: tuple[str, ...]
    inner: tuple[str, ...]
    called: tuple[str, ...]
    levels: tuple[str, ...]


@lru_cache(maxsize=256)
def split_random_intercept(text: str) -> tuple[str, str | None]:
    """Return a formula without its term (1 | group), and the name of that group's column."""
    try:
        tokens = [token for token in tokenize(text) if token.kind]
    except FormulaicError:
        return text, None  # read_formula will say what is wrong
    spelt = [
        "name" if token.kind and token.kind.value == "name" else token.token for token in tokens
    ]
    for i in range(1, len(tokens)):
        is_added = spelt[i - 1] in ("~", "+") and spelt[i + 5 : i + 6] in ([], ["+"], ["-"])
        if spelt[i : i + 5] == ["(", "1", "|", "name", ")"] and is_added:
            before, after = (
                text[: tokens[i].source_start],
                text[(tokens[i + 4].source_end or 0) + 1 :],
            )
            rest = (
                f"{before}1" if spelt[i - 1] == "~" else before.rstrip().removesuffix("+").rstrip()
            )
            return rest + after, tokens[i + 3].token
    return text, None


def as_typed(term: str, text: str) -> str:
    """Return a term's name with the spacing that the formula gave it, as in I(x**2)."""
    for token in tokenize(text):
        if token.kind and token.kind.value == "python" and "`" not in token.token:
            term = term.replace(format_expr(token.token.strip()), token.token)
    return term


@lru_cache(maxsize=256)
def read_formula(text: str, columns: tuple[str, ...]) -> tuple[Terms, Terms]:
    """Return the response and the predictors of "y ~ x". A dot stands for the other `columns`."""
    parsed = _parse(text, columns)
    if not hasattr(parsed, "lhs"):
        raise ValueError(
            f"The formula '{text}' has no response. Write the count first, as in 'y ~ x'."
        )
    response, predictors = _terms(parsed.lhs), _terms(parsed.rhs)
    if len(parsed.lhs) != 1 or len(parsed.lhs[0].factors) != 1:
        raise ValueError(
            f"The formula '{text}' needs one count before the ~. For a total, write I(a + b)."
        )
    if set(response.bare) & set(predictors.bare):
        raise ValueError(
            f"'{response.bare[0]}' is on both sides of '{text}'. Take it out of the predictors."
        )
    return response, predictors


@lru_cache(maxsize=256)
def read_zero_formula(text: str, columns: tuple[str, ...]) -> Terms:
    """Return the predictors of "~ x"."""
    parsed = _parse(text, columns)
    if hasattr(parsed, "lhs"):
        raise ValueError(f"zero= takes predictors only. Write zero='~{text.split('~', 1)[1]}'.")
    return _terms(parsed)


def _parse(text: str, columns: tuple[str, ...]) -> Any:
    try:
        _refuse_other_dialects(text)
        return Formula.from_spec(text, context={"__formulaic_variables_available__": columns})
    except (FormulaicError, SyntaxError) as error:
        reason = str(error).split("\n")[0]
        raise ValueError(
            f"Cannot read the formula '{text}': {reason} {backtick_advice(text, columns)}".strip()
        ) from None


def backtick_advice(text: str, columns: tuple[str, ...]) -> str:
    """Return advice if the formula holds a column name that needs backticks and lacks them."""
    unquoted = " ".join(text.split("`")[::2])
    awkward = [name for name in columns if name and not name.isidentifier() and name in unquoted]
    return f"Put this name in backticks: `{max(awkward, key=len)}`." if awkward else ""


def _refuse_other_dialects(text: str) -> None:
    """Refuse what other software accepts, but would here mean something else or nothing."""
    tokens = [(token.token, token.kind.value) for token in tokenize(text) if token.kind]
    depth = 0
    for (before, before_kind), (token, kind) in pairwise([("", ""), *tokens]):
        depth += (token == "(") - (token == ")")
        if kind == "operator" and "|" in token:
            raise ValueError(
                "The only random effect that is fitted here is one intercept, added to the count's "
                "formula as + (1 | group). For random slopes, or for nested or crossed groups, "
                "use R's glmmTMB or lme4, or Python's Bambi."
                if depth
                else "A formula here has no | part. Give the zero part its own formula, as in "
                "ig.fit('y ~ x', data, family='zip', zero='~ z')."
            )
        if kind == "python" and token.startswith("offset("):
            raise ValueError(
                f"Take {token} out of the formula and name the column with exposure=, as in "
                "exposure='hours'. Its log becomes the offset."
            )
        if kind == "operator" and token in ("**", "^") and before_kind in ("name", "python"):
            raise ValueError(
                f"In a formula, {before}{token}2 is not a square: it means {before} again. "
                f"Write I({before}**2)."
            )


def _terms(formula: Any) -> Terms:
    bare, inner, called, levels = [], [], [], []
    for factor in (factor for term in formula for factor in term.factors):
        if factor.eval_method.value == "lookup":
            bare.append(factor.expr)
        elif factor.eval_method.value == "python":
            values, functions = names_in(factor.expr)
            inner += values
            called += functions
            levels += values * ("C" in functions)
    return Terms(formula, *(tuple(dict.fromkeys(names)) for names in (bare, inner, called, levels)))


def names_in(code: str) -> tuple[list[str], list[str]]:
    """Return the names that a term's Python code reads, and those that it calls.

    formulaic's own list misses the x in (x > 0).astype(int), and a column called "scale".
    """
    quoted: dict[str, str] = {}
    nodes = list(ast.walk(ast.parse(sanitize_variable_names(code, {}, quoted), mode="eval")))
    calls = [n for n in nodes if isinstance(n, ast.Call) and isinstance(n.func, ast.Name)]
    functions = [call.func for call in calls]
    values = [
        quoted.get(n.id, n.id) for n in nodes if isinstance(n, ast.Name) and n not in functions
    ]
    values += [ast.literal_eval(call.args[0]) for call in calls if ast.unparse(call.func) == "Q"]
    return values, [ast.unparse(function) for function in functions]
