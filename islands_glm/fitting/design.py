"""Turn one side of a formula into a design matrix, for the fitted rows and for new ones."""

import copy
import warnings
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from formulaic.errors import FormulaicError
from formulaic.materializers import PandasMaterializer
from formulaic.transforms import TRANSFORMS

from .. import inputs
from ..messages import listing, name_rows
from .formulas import Terms
from .linear import ROUNDING
from .splines import ns

MOST_COLUMNS = 2000
BUILT_IN = ("abs", "round", "int", "float", "str", "range")
# What R's functions are called here.
SPELLING = {"factor": "C", "sqrt": "np.sqrt", "ln": "np.log", "s": "ns", "rcs": "ns"}
OWN_FUNCTIONS = {"ns": ns}
Columns = dict[str, pd.Series]


def resolve_names(
    terms: Terms, data: pd.DataFrame, scope: Mapping[str, Any]
) -> tuple[list[str], dict[str, Any]]:
    """Sort a formula's names into columns, and functions or constants from the caller's scope."""
    columns, borrowed = list(terms.bare), {}
    for name in [*terms.inner, *terms.called]:
        if name in terms.inner and name in data.columns:
            columns.append(name)
        elif name in TRANSFORMS or name in BUILT_IN:
            continue
        elif name in scope and _can_borrow(scope[name], name in terms.called, len(data)):
            value = scope[name]
            borrowed[name] = copy.copy(value) if isinstance(value, list | np.ndarray) else value
        elif name in OWN_FUNCTIONS:
            continue
        elif name in terms.inner:
            columns.append(name)
        else:
            advice = f"Write {SPELLING[name]}(...)." if name in SPELLING else "Define it first."
            raise ValueError(f"The formula calls {name}(), which is not known. {advice}")
    return list(dict.fromkeys(columns)), borrowed


def _can_borrow(value: Any, is_called: bool, rows: int) -> bool:
    """A function or a constant may come from the caller, but a column must be in the table."""
    is_array = isinstance(value, list | np.ndarray | pd.Series | pd.DataFrame)
    return callable(value) if is_called else not (is_array and np.shape(value)[:1] == (rows,))


class Design:
    """A design matrix, with all that is needed to build the same columns for new rows."""

    def __init__(self, terms: Terms, columns: Columns, borrowed: dict[str, Any], index: pd.Index):
        self.terms, self.borrowed = terms, borrowed
        self.table = {name: self._prepare(values) for name, values in columns.items()}
        self.matrix, self.spec = self._build(terms.formula, self.table, index)
        self.names, self.variables = list(self.spec.column_names), list(columns)
        self.categorical = [
            name for name in columns if name in terms.levels or inputs.is_categories(columns[name])
        ]
        for term, (_, state) in self.spec.encoder_state.items():
            if len(state.get("categories", "many")) == 1:
                raise ValueError(
                    f"'{term}' is {state['categories'][0]!r} in every row used, so there is "
                    "nothing to compare. Take it out of the formula."
                )

    @property
    def term_columns(self) -> dict[frozenset[str], tuple[str, list[int]]]:
        """Each term's name and columns, under the set of its factors."""
        return {
            frozenset(factor.expr for factor in term.factors): (str(term), columns)
            for term, columns in self.spec.term_indices.items()
        }

    def take(self, rows: np.ndarray) -> "Design":
        """Return the design of the rows at these positions."""
        taken = copy.copy(self)
        taken.matrix = self.matrix[rows]
        taken.table = {name: values[rows] for name, values in self.table.items()}
        return taken

    def _prepare(self, values: pd.Series) -> Any:
        """Return a column as a Categorical or, safe from integer overflow, as floats."""
        bare = values.name in self.terms.bare
        if inputs.is_categories(values):
            array = values.array
            if not np.bincount(array.codes, minlength=len(array.categories)).all():
                array = array.remove_unused_categories()
            if len(array.categories) > MOST_COLUMNS and (bare or values.name in self.terms.levels):
                raise ValueError(
                    f"'{values.name}' has {len(array.categories):,} levels, and a model may have "
                    f"{MOST_COLUMNS:,} columns. If it names groups, pass it as cluster= instead."
                )
            return array
        if inputs.is_time(values) and not bare:
            return values.array
        array = inputs.numbers(values)
        # Levels keep their names, such as 95 and not 95.0, and & | ~ need true and false.
        is_logic = any(sign in str(self.terms.formula) for sign in "&|~") and not bare
        if (values.name in self.terms.levels or is_logic) and values.dtype.kind in "iub":
            return values.to_numpy(dtype=bool if values.dtype.kind == "b" else np.int64, copy=True)
        return array

    def _build(self, spec: Any, table: dict[str, Any], index: pd.Index) -> tuple[np.ndarray, Any]:
        frame = pd.DataFrame(table, index=pd.RangeIndex(len(index)), copy=False)
        maker = PandasMaterializer(frame, context=OWN_FUNCTIONS | self.borrowed)
        try:
            # Whatever numpy or formulaic would warn about is refused below, with the rows named.
            with warnings.catch_warnings(action="ignore"):
                built = maker.get_model_matrix(spec, output="numpy", na_action="ignore")
            matrix = np.asarray(built.__wrapped__, dtype=float)
        except (FormulaicError, TypeError, ValueError) as error:
            self._refuse_beyond_spline(str(error))
            raise ValueError(f"{error} {self._advice(str(error), frame)}".strip()) from None
        for term, factor in maker.factor_cache.items():
            levels = built.model_spec.encoder_state.get(term, (None, {}))[1].get("categories")
            if levels is not None and term not in self.terms.bare:
                _refuse_unknown_levels(pd.Series(factor.values.__wrapped__), term, levels, index)
        if not np.isfinite(matrix).all():
            wrong = ~np.isfinite(matrix)
            first = wrong.any(axis=0).argmax()
            raise ValueError(
                f"'{built.model_spec.column_names[first]}' is infinite or undefined in "
                f"{name_rows(index[wrong[:, first]])}, as the log of zero or of a negative "
                "number would be. Change the term, or correct or remove those rows."
            )
        return matrix, built.model_spec

    def _refuse_beyond_spline(self, error: str) -> None:
        states = self.spec.transform_state if hasattr(self, "spec") else {}
        for term, state in states.items() if "extend beyond" in error else ():
            if f"`{term}`" in error and "lower_bound" in state:
                raise ValueError(
                    f"The spline {term} was fitted from {state['lower_bound']:g} to "
                    f"{state['upper_bound']:g}, and the new data go outside that range, where it "
                    "knows nothing. Keep within it, or refit with lower_bound= and upper_bound= "
                    "in the spline's brackets."
                ) from None

    def _advice(self, error: str, frame: pd.DataFrame) -> str:
        if "^" in error:
            return "For a power, write ** rather than ^."
        text = [
            name for name in frame if name in self.terms.inner and frame[name].dtype == "category"
        ]
        if text and "TypeError" in error:
            return f"Arithmetic needs numbers, and '{text[0]}' holds text or categories."
        if "Unable to evaluate" in error or "Contrasts" in error:
            return ""
        return (
            f"Each term of '{self.terms.formula}' must give one number a row. Wrap a term that "
            "gives labels in C(...)."
        )

    def for_rows(self, columns: Columns, index: pd.Index) -> np.ndarray:
        """Return the matrix for new rows, with the levels and transforms of the fitted rows."""
        if not len(index):
            return self.matrix[:0]
        table = {name: self._match(columns[name], old) for name, old in self.table.items()}
        if not self.terms.inner:
            return self._build(self.spec, table, index)[0]
        # A term such as I(x - x.mean()) would silently use the new rows' mean. A few of the fitted
        # rows go along to show that up: their part of the matrix must come out as it did before.
        known = np.unique([*self.matrix.argmin(axis=0), *self.matrix.argmax(axis=0), 0])
        known = np.append(known, known[0])
        table = {
            name: pd.concat([pd.Series(table[name]), pd.Series(old[known])], ignore_index=True)
            for name, old in self.table.items()
        }
        labels = pd.Index([*index, *["(fitted)"] * len(known)], tupleize_cols=False)
        matrix = self._build(self.spec, table, labels)[0]
        size = np.abs(self.matrix[known]).max(axis=0)
        changed = (np.abs(matrix[len(index) :] - self.matrix[known]) > ROUNDING * size).any(axis=0)
        if changed.any():
            raise ValueError(
                f"'{self.names[changed.argmax()]}' depends on the other rows, so it would mean "
                "something else for new data. Use center(x) or scale(x), which remember the "
                "fitted rows, or make the term a column before fitting."
            )
        return matrix[: len(index)]

    def _match(self, values: pd.Series, old: Any) -> Any:
        """Return a new column in the form that the fitted one had."""
        if isinstance(old, pd.Categorical):
            plain = values.astype(object)
            _refuse_unknown_levels(plain, str(values.name), list(old.categories), values.index)
            return pd.Categorical.from_codes(
                old.categories.astype(object).get_indexer(pd.Index(plain, dtype=object)),
                dtype=old.dtype,
            )
        if not isinstance(old, np.ndarray):
            return values.array
        array = inputs.numbers(values)
        same_type = array.astype(old.dtype)
        return same_type if np.array_equal(same_type, array) else array


def _refuse_unknown_levels(values: pd.Series, term: str, levels: list, index: pd.Index) -> None:
    unknown = ~values.isin(levels).to_numpy()
    if unknown.any():
        raise ValueError(
            f"'{term}' is {values[unknown].tolist()[0]!r} in {name_rows(index[unknown])}, "
            f"which is not one of the model's levels: {listing(map(repr, levels), 12)}. "
            "Correct or remove those rows."
        )
