"""numpy adds up an array of traced values one at a time, which is too many steps to replay."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

import numpy as np

from .tracer import Traced, holds_traced, in_order, side_by_side

LONG = 20


def shorten_sums(results: Iterable[Any]) -> None:
    """Rewrite each long a + b + c + ..., as from ``(X @ [a, b]).sum()``, as one sum of an array."""
    steps = in_order(results)
    if not any(step.is_element for step in steps):
        return
    uses = Counter(id(arg) for step in steps for arg in step.args)
    absorbed: set[int] = set()
    for step in reversed(steps):
        rest: Any = step
        terms: list[Any] = []
        while isinstance(rest, Traced) and rest.op == "add" and not rest.ndim:
            if id(rest) in absorbed or (terms and uses[id(rest)] > 1):
                break
            absorbed.add(id(rest))
            rest, term = rest.args
            terms.append(term)
        if len(terms) > LONG and holds_traced(terms):
            array = np.broadcast_to(side_by_side(terms, {}), (len(terms),))
            step.args = (rest, np.sum(array))
