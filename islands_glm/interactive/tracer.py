"""An array stand-in that remembers how it was computed from the sliders.

It does what numpy or pandas would do at every value of the sliders, or it refuses.
"""

import copy
from collections.abc import Callable, Container, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import partial
from typing import Any, NoReturn

import numpy as np
import pandas as pd
from numpy.lib.mixins import NDArrayOperatorsMixin

from .labels import (
    STATISTICS,
    USE_ARRAYS,
    Labels,
    labels_of,
    pandas_clip,
    product_labels,
    shared_labels,
    skipping_nan,
    with_labels,
)
from .recipes import FUNCTIONS, JOINERS, PRIMITIVES, REARRANGERS, REDUCERS, UFUNCS
from .refusals import binding_refusals, refuse

IN_PLACE = (
    "change an array in place (`+=`, `*=`, `out=`) while another name refers to it",
    "Write a = a + b.",
)
_blanked: ContextVar[list[tuple[np.ndarray, np.ndarray]]] = ContextVar("blanked")


@contextmanager
def tracing() -> Iterator[None]:
    """The setting for a traced call. Afterwards, arrays that it overwrote are as they were."""
    token = _blanked.set([])
    try:
        # np.where evaluates the branch that it discards.
        with binding_refusals(), np.errstate(all="ignore"):
            yield
    finally:
        for array, contents in reversed(_blanked.get()):
            array[...] = contents
        _blanked.reset(token)


def _method(function: Callable[..., Any]) -> Callable[..., Any]:
    return lambda self, *args, **kwargs: function(self, *args, **kwargs)


def _statistic(function: Callable[..., Any], **defaults: Any) -> Callable[..., Any]:
    """A method that has other defaults in pandas."""

    def method(self: "Traced", axis: Any = None, **kwargs: Any) -> Any:
        if self.labels:
            return function(self, axis=axis or 0, **defaults | kwargs)
        return function(self, axis=axis, **kwargs)

    return method


class Traced(NDArrayOperatorsMixin):
    """The result of `op` on `args`, with its `value` at the sliders' starting positions."""

    __pandas_priority__ = 5000  # makes `series * slider` come here too
    labels: Labels = ()
    is_element = False  # of an array of objects, which numpy cannot compare without a plain answer

    def __init__(self, op: str, args: tuple[Any, ...], value: Any, detail: Any = None) -> None:
        self.op, self.args, self.detail = op, args, detail
        self.value = np.asarray(value)
        self.memory = {"overwritten": False}  # shared with views of this array

    shape = property(lambda self: self.value.shape)
    ndim = property(lambda self: self.value.ndim)
    size = property(lambda self: self.value.size)
    T = property(_method(np.transpose))
    sum, prod, mean = _statistic(np.sum), _statistic(np.prod), _statistic(np.mean)
    cumsum, cumprod = _statistic(np.cumsum), _statistic(np.cumprod)
    var, std = _statistic(np.var, ddof=1), _statistic(np.std, ddof=1)
    min, max = _statistic(np.min), _statistic(np.max)
    any, all = _statistic(np.any), _statistic(np.all)
    clip, round, ravel = _method(np.clip), _method(np.round), _method(np.ravel)

    def dot(self, other: Any) -> Any:
        return self @ other if self.labels else np.dot(self, other)

    def copy(self) -> "Traced":
        twin = Traced(self.op, _operand(self).args, self.value, self.detail)
        twin.labels = self.labels
        return twin

    def flatten(self) -> Any:
        return self.copy().ravel()

    def reshape(self, *shape: Any) -> "Traced":
        return _rearrange(lambda places: places.reshape(*shape), [self])

    def astype(self, dtype: Any) -> Any:
        if np.dtype(dtype) not in (bool, int, float):
            refuse(f"convert a slider's value to {np.dtype(dtype)}", "Use float, int or bool.")
        if np.dtype(dtype) == bool:
            return self != 0
        converted: Any = self * 1.0 if np.dtype(dtype) == float else np.trunc(self * 1.0) + 0.0
        converted.value = converted.value.astype(dtype)
        return converted

    def __round__(self, digits: int | None = None) -> Any:
        if digits and not self.ndim:  # round(0.35, 1) is 0.3, and np.round(0.35, 1) is 0.4
            refuse("repeat Python's `round` to some decimals", "Use np.round.")
        return self.round().astype(int) if digits is None else self.round(digits)

    def __getattr__(self, name: str) -> Any:
        if name == "dtype" and self.ndim:  # like a Python float, a single number has none
            return self.value.dtype
        if name in ("exp", "log", "sqrt"):  # how numpy applies these to an array of objects
            return partial(getattr(np, name), self)
        if name in ("values", "to_numpy") and self.labels:
            array = _operand(self)
            return array if name == "values" else lambda dtype=self.dtype: array.astype(dtype)
        raise AttributeError(f"a slider's value has no `.{name}`")

    def __len__(self) -> int:
        return len(self.value)

    def __iter__(self) -> Iterator[Any]:
        if len(self.labels) == 2:
            return iter(self.labels[1])
        return (_operand(self)[i] for i in range(len(self)))

    def __getitem__(self, key: Any) -> "Traced":
        if holds_traced(key):
            refuse("pick elements by a slider's value", "Use np.where(condition, a, np.nan).")
        return _rearrange(lambda places: with_labels(places, self.labels)[key], [self])

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *args: Any, **kwargs: Any) -> Any:
        name, (target,) = ufunc.__name__, kwargs.pop("out", [None])[:1]
        operands = tuple(map(_operand, args))
        if method == "__call__" and not kwargs:
            labels = product_labels(*args) if name == "matmul" else shared_labels(args)
            result = _labelled(_elementwise(ufunc, operands), labels)
            return result if target is None else _overwrite(target, result)
        if name in REDUCERS and target is None and not labels_of(args[0]):
            axis = kwargs.pop("axis", 0)
            if method == "reduce" and set(kwargs) <= {"keepdims"}:
                return _reduce(ufunc, operands[0], axis, kwargs.get("keepdims", False))
            if method == "accumulate" and not kwargs:
                value = ufunc.accumulate(operands[0].value, axis=axis)
                return Traced("accumulate", operands, value, [name, *_lanes(value.shape, axis)])
        return refuse(f"repeat this use of `{name}` on a slider's value")

    def __array_function__(self, function: Any, types: Any, args: Any, kwargs: Any) -> Any:
        name = function.__name__
        if name in ("shape", "ndim", "size", "zeros_like", "ones_like"):
            return function(self.value, *args[1:], **kwargs)
        if "out" in kwargs:
            refuse(*IN_PLACE)
        if name == "where" and len(args) == 3:
            operands = tuple(map(_operand, args))
            return Traced("where", operands, np.where(*map(value_of, operands)))
        if name in JOINERS:
            return _rearrange(lambda *places: function(places, *args[1:], **kwargs), args[0])
        if name in REARRANGERS and not holds_traced(args[1:]):
            labels = labels_of(args[0])
            return _rearrange(
                lambda places: function(with_labels(places, labels), *args[1:], **kwargs), args[:1]
            )
        if name not in FUNCTIONS:
            refuse(f"repeat `np.{name}` on a slider's value")
        if name in (*STATISTICS, "any", "all") and self.labels:
            return _pandas_statistic(name, *args, **kwargs)
        recipe = pandas_clip if name == "clip" and labels_of(args[0]) else FUNCTIONS[name]
        result = recipe(*map(_operand, args), **kwargs)
        return _labelled(result, shared_labels(args)) if name in ("clip", "round") else result

    def __bool__(self) -> NoReturn:
        if any(step.is_element for step in in_order([self])):
            refuse(
                "compare or branch on what is made from a list of sliders, such as X @ [a, b]",
                "Write X @ np.array([a, b]), and use np.where in place of `if`.",
            )
        refuse(
            "branch on a slider's value (`if`, `and`, `or`, `min`, `max`)",
            "Use np.where, np.minimum or np.maximum.",
        )

    def __contains__(self, item: Any) -> bool:
        return bool(self)

    def __float__(self) -> NoReturn:
        refuse(
            "turn a slider's value into a plain number (`float`, `int`, `range`, `math`, a size)",
            "Use numpy's functions, such as np.exp for math.exp.",
        )

    __int__ = __index__ = __float__

    def __hash__(self) -> NoReturn:
        refuse("look up a slider's value in a dictionary, a set or a cache")

    def __array__(self, dtype: Any = None, copy: Any = None) -> np.ndarray:
        is_a_list = self.op == "gather" and self.ndim == 1 and not any(map(np.ndim, self.args))
        if dtype not in (None, object) or (self.ndim and not is_a_list):
            refuse("hand a slider's value to a random generator, a fitter or another library")
        # numpy works `X @ [a, b]` out one element at a time; `lift` joins them up again.
        holder = np.empty(self.shape, dtype=object)
        for place in np.ndindex(self.shape):
            holder[place] = element = self[place] if place else self
            element.is_element = True
        return holder

    def __setitem__(self, key: Any, value: Any) -> NoReturn:
        refuse("assign into an array that depends on a slider", "Use np.where.")

    def __format__(self, spec: str) -> NoReturn:
        refuse("write a slider's value into a string", "Return the number itself.")

    def __repr__(self) -> str:
        return f"<traced {self.value}>"


def value_of(item: Any) -> np.ndarray:
    """The concrete array behind a traced or an ordinary value."""
    return item.value if isinstance(item, Traced) else np.asarray(item)


def as_array(item: Any) -> Any:
    """A traced or a float array, from a number, an array, a Series or a list of any of these."""
    if holds_traced(item):
        return _operand(item)
    _check_fresh(item)
    if value_of(item).dtype.kind in "USMmc":
        raise TypeError(f"A live figure draws real numbers, not {value_of(item).dtype.name}.")
    if isinstance(item, np.ma.MaskedArray):
        return np.ma.filled(item.astype(float), np.nan)
    return np.array(item, dtype=float)


def holds_traced(item: Any) -> bool:
    """Whether this is a traced value, or a list or array with one in it."""
    if isinstance(item, np.ndarray | pd.Series):
        return item.dtype == object and holds_traced(np.ravel(item).tolist())
    nested = isinstance(item, list | tuple)
    return any(map(holds_traced, item)) if nested else isinstance(item, Traced)


def lift(item: Any) -> Any:
    """Make one traced array of a list or array of traced values. Leave anything else alone."""
    if isinstance(item, Traced) or not holds_traced(item):
        return item
    if isinstance(item, list | tuple):
        return np.stack([_operand(part) for part in item])
    joined = np.broadcast_to(side_by_side(np.ravel(item).tolist(), {}), (item.size,))
    return _labelled(joined.reshape(item.shape), labels_of(item))


def matrix_product(left: Any, right: Any) -> Any:
    """``left @ right``, for when one of them is pandas' and would not ask the other."""
    return _labelled(_operand(left) @ _operand(right), product_labels(left, right))


def in_order(results: Iterable[Any], known: Container[int] = ()) -> list[Traced]:
    """Every step behind the results, each after its arguments. `known` has ids to leave out."""
    done: dict[int, Traced] = {}

    def new(items: Iterable[Any]) -> list[Traced]:
        steps = (item for item in items if isinstance(item, Traced))
        return [step for step in steps if id(step) not in done and id(step) not in known]

    # A stack, not recursion: a loop in the reader's function makes a very long chain.
    pending = new(results)
    while pending:
        step = pending[-1]
        if waiting := new(step.args):
            pending += waiting
        else:
            done[id(step)] = pending.pop()
    return list(done.values())


def side_by_side(items: list[Any], seen: dict[tuple[int, ...], Any]) -> Any:
    """Single numbers that were each computed in the same way, as steps on whole arrays."""
    first, key = items[0], tuple(map(id, items))
    if len(set(key)) == 1:
        return first
    if key not in seen:
        ops = {item.op if isinstance(item, Traced) else None for item in items}
        if ops == {None}:
            seen[key] = np.array(items)
        elif len(ops) == 1 and first.op in PRIMITIVES:
            columns = zip(*(item.args for item in items), strict=True)
            operands = tuple(side_by_side(list(column), seen) for column in columns)
            seen[key] = Traced(first.op, operands, [item.value for item in items])
            if not any(np.ndim(operand) for operand in operands):
                seen[key] = first
        else:
            seen[key] = lift(items)
    return seen[key]


def _operand(item: Any) -> Any:
    """An argument as it goes into the record: without labels, and safe from later changes."""
    if isinstance(item, int | float | None):
        return item
    _check_fresh(item)
    item = lift(item)
    if isinstance(item, Traced):
        return _labelled(item, ())
    if isinstance(item, np.ma.MaskedArray | np.matrix):
        refuse(f"follow the rules of a {type(item).__name__}", "Use an ordinary array.")
    array = np.array(item)
    return array if array.dtype.kind in "biuf" else as_array(array)


def _check_fresh(item: Any) -> None:
    """Refuse an array that should have been changed in place, through another of its names."""
    if isinstance(item, Traced) and item.memory["overwritten"]:
        refuse(*IN_PLACE)
    if isinstance(item, np.ndarray) and any(np.shares_memory(item, a) for a, _ in _blanked.get([])):
        refuse(*IN_PLACE)


def _labelled(item: Any, labels: Labels) -> Any:
    if not labels and not labels_of(item):
        return item
    view = copy.copy(item)
    view.labels = labels
    return view


def _elementwise(ufunc: np.ufunc, operands: tuple[Any, ...]) -> Any:
    name = ufunc.__name__
    if name not in UFUNCS and name not in PRIMITIVES:
        refuse(f"repeat `{name}` on a slider's value")
    value = ufunc(*(o.value if isinstance(o, Traced) else o for o in operands))
    if value.dtype.kind != "f":
        name = _whole_number_step(name, operands, value)
    return UFUNCS[name](*operands) if name in UFUNCS else Traced(name, operands, value)


def _whole_number_step(name: str, operands: tuple[Any, ...], value: Any) -> str:
    """The step that gives an integer or boolean result in the browser, which has only floats."""
    if value.dtype == bool:
        if name == "add" and value.ndim:
            return "logical_or"
        agrees = name not in ("add", "matmul")  # True + True is 2 in Python, and True in numpy
    elif name in ("floor_divide", "remainder", "power"):
        agrees = not isinstance(operands[1], Traced) and (
            name == "power" or bool(np.all(operands[1]))
        )
    else:
        agrees = not name.startswith(("bitwise", "invert", "reciprocal"))
    if not agrees or value.dtype not in (bool, int):
        refuse(
            f"repeat `{name}` on {value.dtype} values that depend on a slider",
            "Make them floats first, by multiplying by 1.0.",
        )
    return name


def _overwrite(target: Any, result: Traced) -> Traced:
    """`a += b` gives the name `a` the result. Other names for the array must not pass for it."""
    if isinstance(target, Traced):
        if target.ndim:  # a single number is never changed in place
            target.memory["overwritten"] = True
            return _labelled(result.copy(), target.labels)
    elif isinstance(target, np.ndarray) and target.dtype in (float, object):
        # NaN in whatever is made from another name cannot agree with a plain call.
        _blanked.get([]).append((target, target.copy()))
        target[...] = np.nan
        return _labelled(result, ())
    else:
        refuse("change this kind of array in place", IN_PLACE[1])
    return result


def _pandas_statistic(name: str, a: Traced, axis: int | None = None, **kwargs: Any) -> Any:
    if (axis is None and a.ndim > 1) or (name not in STATISTICS and a.dtype != bool):
        refuse(f"repeat pandas' `{name}` here", USE_ARRAYS)
    function = partial(skipping_nan, name) if name in STATISTICS else FUNCTIONS[name]
    result = function(_operand(a), axis or 0, **kwargs)
    kept = a.labels[: axis or 0] + a.labels[(axis or 0) + 1 :]
    return _labelled(result, a.labels if name.startswith("cum") else kept)


def _rearrange(move: Callable[..., Any], items: Any) -> Traced:
    """Let numpy or pandas move element numbers about, and record only where each one went."""
    operands = tuple(_operand(item) for item in items)
    values = [value_of(operand) for operand in operands]
    starts = np.cumsum([0] + [value.size for value in values])
    numbered = [
        np.arange(start, start + v.size).reshape(v.shape)
        for start, v in zip(starts, values, strict=False)
    ]
    moved = move(*numbered)
    places = np.asarray(moved)
    value = np.concatenate([value.ravel() for value in values])[places]
    order = places.ravel()
    unmoved = np.array_equal(order, np.arange(starts[-1]))
    result = Traced("gather", operands, value, None if unmoved else order.tolist())
    result.labels = labels_of(moved)
    if np.may_share_memory(places, numbered[0]) and numbered[0].ndim:
        result.memory = operands[0].memory
    return result


def _lanes(shape: tuple[int, ...], axis: int) -> tuple[int, int]:
    """The length of `axis`, and the distance between neighbours along it."""
    return shape[axis], int(np.prod(shape[axis:][1:]))


def _reduce(ufunc: np.ufunc, array: Traced, axis: Any, keepdims: bool) -> Any:
    if not array.size:
        return ufunc.reduce(array.value, axis=axis, keepdims=keepdims)
    axes = range(array.ndim) if axis is None or array.ndim == 0 else np.atleast_1d(axis)
    for one in sorted((int(a) % array.ndim for a in axes), reverse=True):
        value = ufunc.reduce(array.value, axis=one, keepdims=keepdims)
        array = Traced("reduce", (array,), value, [ufunc.__name__, *_lanes(array.shape, one)])
    return array
