"""A copy of the reader's function, whose names lead to things that understand a traced value.

A tracer is not consulted by ``isinstance(a, float)`` or ``np.array([a, b])``. So the copy has
its own built-ins, and its own view of numpy. The reader's function and modules are untouched.
"""

import builtins
import dis
import itertools
import sysconfig
from collections.abc import Callable, Iterator
from functools import lru_cache, partial
from pathlib import Path
from types import CellType, CodeType, FunctionType, MethodType, ModuleType
from typing import Any

import numpy as np

from .labels import with_labels
from .recipes import JOINERS
from .refusals import refuse
from .tracer import Traced, as_array, holds_traced, lift

LIBRARIES = (
    *(sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib")),
    str(Path(np.__file__).parents[1]),
    str(Path(__file__).parents[1]),
    "<frozen",
)
OUR_FORMULAS = ("islands_glm.families", "islands_glm.likelihoods")
LONGEST_LIST = 100  # of functions or distributions; a longer one is data


def _type_test(test: Callable[..., Any]) -> Callable[..., Any]:
    """`test`, answering for the number or array that a traced value stands for."""

    def answer(item: Any, *args: Any) -> Any:
        args = tuple(a.original if isinstance(a, _Lifting) else a for a in args)
        if not isinstance(item, Traced):
            return test(item, *args)
        if item.ndim:
            return test(with_labels(item.value, item.labels), *args)
        if test(item.value.item(), *args) != test(item.value[()], *args):
            refuse(
                f"repeat this `{test.__name__}` test of a slider's value",
                "Its answer differs between Python's floats and numpy's, so leave it out.",
            )
        return test(item.value.item(), *args)

    return answer


def _array(item: Any, dtype: Any = None, copy: Any = True) -> Any:
    array = as_array(item).copy() if copy else as_array(item)
    return array if dtype is None or array.value.dtype == dtype else array.astype(dtype)


# The functions of numpy that never ask their arguments what to do.
UNASKED: dict[str, Callable[..., Any]] = {
    "array": _array,
    "asarray": partial(_array, copy=False),
    "asanyarray": partial(_array, copy=False),
    "full": lambda shape, fill_value: np.broadcast_to(fill_value, shape).copy(),
    "full_like": lambda a, fill_value, dtype=None: _array(
        np.broadcast_to(fill_value, np.shape(a)), dtype or np.zeros_like(a).dtype
    ),
    "isscalar": _type_test(np.isscalar),
    "iterable": _type_test(np.iterable),
}


class _Lifting:
    """A library's function, which receives a list of traced values as one traced array."""

    def __init__(self, original: Any) -> None:
        self.original = original

    def __getattr__(self, name: str) -> Any:
        return getattr(self.original, name)

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        function, name = self.original, getattr(self.original, "__name__", "")
        if not holds_traced([*args, *kwargs.values()]):
            return function(*args, **kwargs)
        if name in JOINERS:
            return function([lift(part) for part in args[0]], *args[1:], **kwargs)
        # A distribution drops the labels of a Series.
        convert = _unlabelled if isinstance(function, type) else lift
        kwargs = {key: value if key == "out" else convert(value) for key, value in kwargs.items()}
        return UNASKED.get(name, function)(*map(convert, args), **kwargs)


def _unlabelled(item: Any) -> Any:
    return as_array(item) if holds_traced(item) else item


class _Module:
    """A module whose contents are stand-ins."""

    def __init__(self, module: ModuleType, stand_in: "StandIns") -> None:
        self.__module, self.__stand_in = module, stand_in

    def __getattr__(self, name: str) -> Any:
        return self.__stand_in(getattr(self.__module, name))


class StandIns:
    """Gives the stand-in for a function, or for anything that a function refers to."""

    def __init__(self) -> None:
        self._made: dict[int, tuple[Any, Any]] = {}  # holds each original, so its id stays its own
        self._namespaces: dict[int, dict[str, Any]] = {}
        self._builtins = vars(builtins) | {
            **{test.__name__: _type_test(test) for test in (isinstance, type, hasattr)},
            "__import__": lambda *args, **kwargs: self(builtins.__import__(*args, **kwargs)),
        }

    def __call__(self, item: Any) -> Any:
        if id(item) not in self._made:
            self._made[id(item)] = item, item  # a list may hold itself
            self._made[id(item)] = item, self._make(item)
        return self._made[id(item)][1]

    def _make(self, item: Any) -> Any:
        if isinstance(item, ModuleType):
            return _Module(item, self)
        if isinstance(item, FunctionType) and not item.__code__.co_filename.startswith(LIBRARIES):
            return self._function(item)
        if isinstance(item, MethodType):
            # Looked up afresh, so that `pmf = stats.poisson.pmf` finds the patched method.
            method = getattr(item.__self__, item.__name__, item)
            is_scipys = type(item.__self__).__module__.startswith("scipy.")
            return method if is_scipys else MethodType(self(item.__func__), item.__self__)
        if isinstance(item, partial):
            return partial(self(item.func), *self(item.args), **self(item.keywords))
        if type(item) in (list, tuple, dict) and len(item) <= LONGEST_LIST:
            old = list(item.values() if isinstance(item, dict) else item)
            new = [self(part) for part in old]
            if all(a is b for a, b in zip(old, new, strict=True)):
                return item
            return type(item)(zip(item, new, strict=True) if isinstance(item, dict) else new)
        home = str(getattr(item, "__module__", "")) if callable(item) else ""
        is_numpys = home.startswith("numpy") and not isinstance(item, type)
        lifts = is_numpys or isinstance(item, np.ufunc) or home.startswith(OUR_FORMULAS)
        return _Lifting(item) if lifts else item

    def _function(self, function: FunctionType) -> FunctionType:
        names, originals = _names_used(function.__code__), function.__globals__
        if id(originals) not in self._namespaces:
            self._namespaces[id(originals)] = originals | {"__builtins__": self._builtins}
        namespace, old_cells = self._namespaces[id(originals)], function.__closure__ or ()
        cells = [self._made.setdefault(id(cell), (cell, CellType()))[1] for cell in old_cells]
        twin = FunctionType(function.__code__, namespace, function.__name__, None, tuple(cells))
        self._made[id(function)] = function, twin  # before its names, since it may call itself
        twin.__defaults__ = self(function.__defaults__)
        twin.__kwdefaults__ = self(function.__kwdefaults__)
        twin.__dict__ = function.__dict__
        namespace |= {name: self(originals[name]) for name in names if name in originals}
        for cell, old in zip(cells, old_cells, strict=True):
            if old != CellType():  # an empty cell is a name that has no value yet
                cell.cell_contents = self(old.cell_contents)
        return twin


@lru_cache(maxsize=256)
def _names_used(code: CodeType) -> set[str]:
    """The global names in a function, which must have no `except` or `finally`."""
    steps = list(_instructions(code))
    for step, following in itertools.pairwise(steps):
        # A tracer never divides by zero, so it would miss the way through the handler.
        if step.opname == "PUSH_EXC_INFO" and following.opname != "WITH_EXCEPT_START":
            refuse(
                f"tell which way the `try` in `{code.co_name}` goes as a slider moves",
                "Use np.where, or move the `try` out of the function.",
            )
    return {step.argval for step in steps if step.opname in ("LOAD_GLOBAL", "LOAD_NAME")}


def _instructions(code: CodeType) -> Iterator[dis.Instruction]:
    yield from dis.get_instructions(code)
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _instructions(constant)
