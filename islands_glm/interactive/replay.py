"""Replays a record with numpy as renderer/replay.js does in the browser: all in floats."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from scipy import special

from .tracer import Traced, in_order

SUMS = ("add", "subtract", "reduce", "accumulate")


class Replay:
    """Computes traced results afresh, for other values of the sliders."""

    def __init__(self, results: Sequence[Any]) -> None:
        self._results, self._steps = results, in_order(results)

    def __call__(
        self, sliders: Mapping[str, Any], rounding: np.random.Generator | None = None
    ) -> list[np.ndarray]:
        """`rounding` disturbs the last digits of each sum's terms, to show their effect."""
        arrays: dict[int, np.ndarray] = {}

        def read(item: Any) -> np.ndarray:
            return arrays[id(item)] if isinstance(item, Traced) else np.asarray(item, dtype=float)

        with np.errstate(all="ignore"):
            for step in self._steps:
                inputs = [read(arg) for arg in step.args]
                if rounding and step.op in SUMS:
                    inputs = [a * (1 + rounding.normal(0, 1e-15, a.shape)) for a in inputs]
                value = sliders[step.detail] if step.op == "slider" else _run(step, inputs)
                arrays[id(step)] = np.asarray(value, dtype=float).reshape(step.shape)
        return [read(result) for result in self._results]


def _run(step: Traced, inputs: list[np.ndarray]) -> Any:
    if step.op == "gather":
        joined = np.concatenate(inputs, axis=None)
        return joined if step.detail is None else joined[step.detail]
    if step.op in ("reduce", "accumulate"):
        name, length, stride = step.detail
        return getattr(getattr(np, name), step.op)(inputs[0].reshape(-1, length, stride), axis=1)
    return getattr(special if step.op in ("gammaln", "erfc") else np, step.op)(*inputs)
