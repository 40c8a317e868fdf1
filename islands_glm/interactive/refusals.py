"""How a live figure says that it cannot repeat something."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import NoReturn

LIST_THE_VALUES = (
    "Or give that slider a list of values, such as [1, 2, 5], in place of a range: "
    "Python then works out each one in advance."
)


class TraceError(ValueError):
    """The function did something with a slider that the browser cannot repeat."""


_raised: ContextVar[list[TraceError]] = ContextVar("raised")


def refuse(what: str, cure: str = "Write that step with numpy's arithmetic.") -> NoReturn:
    error = TraceError(f"A live figure cannot {what}. {cure} {LIST_THE_VALUES}")
    _raised.get([]).append(error)
    raise error


@contextmanager
def binding_refusals() -> Iterator[None]:
    """Raise the block's first refusal, even if some code caught it and carried on."""
    raised: list[TraceError] = []
    token = _raised.set(raised)
    try:
        yield
    except Exception:
        if not raised:
            raise
    finally:
        _raised.reset(token)
    if raised:
        raise raised[0] from None
