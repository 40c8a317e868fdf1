"""Traced arrays as a flat list of steps, each stored once, for the browser to replay."""

import json
import math
from typing import Any

import numpy as np

from .tracer import Traced, in_order, value_of

MAX_STEPS = 50_000
MAX_NUMBERS = 5_000_000


class Pool:
    """A list that holds each distinct JSON value once."""

    def __init__(self) -> None:
        self.items: list[Any] = []
        self._places: dict[str, int] = {}

    def add(self, item: Any) -> int:
        place = self._places.setdefault(json.dumps(item), len(self.items))
        if place == len(self.items):
            self.items.append(item)
        return place


class Tape:
    """Steps in an order in which each one's arguments come before it."""

    def __init__(self) -> None:
        self.steps = Pool()
        self._numbers = 0
        self._recorded: dict[int, tuple[Traced, int]] = {}

    def start_frame(self) -> None:
        self._recorded = {}

    def frame_steps(self) -> list[int]:
        """The steps that the current frame has to replay."""
        return sorted({place for _, place in self._recorded.values()})

    def record(self, array: Any) -> int:
        """Store an array that is drawn or read out, and return its place."""
        if not isinstance(array, Traced):
            return self._constant(_round_for_drawing(np.asarray(array, dtype=float)))
        for step in in_order([array], known=self._recorded):
            self._recorded[id(step)] = step, self._operation(step)
        return self._recorded[id(array)][1]

    def _operation(self, step: Traced) -> int:
        args = [
            self._recorded[id(arg)][1] if isinstance(arg, Traced) else self._constant(value_of(arg))
            for arg in step.args
        ]
        return self._add({"op": step.op, "args": args, "detail": step.detail}, step.value)

    def _constant(self, array: np.ndarray) -> int:
        numbers = array.astype(float).ravel().tolist()
        return self._add({"values": [_for_json(number) for number in numbers]}, array)

    def _add(self, step: dict[str, Any], value: np.ndarray) -> int:
        before = len(self.steps.items)
        place = self.steps.add({**step, "shape": value.shape})
        self._numbers += value.size * (place == before)
        if place >= MAX_STEPS or self._numbers > MAX_NUMBERS:
            raise ValueError(
                f"This figure is too big to redraw live (the limits are {MAX_STEPS:,} steps and "
                f"{MAX_NUMBERS:,} numbers over all steps). Use fewer points, or whole arrays in "
                "place of a loop."
            )
        return place


def _for_json(number: float) -> float | str:
    if abs(number) < 1e15 and number.is_integer() and (number or math.copysign(1, number) > 0):
        return int(number)
    return number if abs(number) < np.inf else json.dumps(number)


def _round_for_drawing(array: np.ndarray) -> np.ndarray:
    """Keep five digits of each value or of the values' spread, whichever is finer."""
    finite = array[np.isfinite(array)]
    if finite.size < 8 or not np.ptp(finite):
        return array
    with np.errstate(all="ignore"):
        scale = 10.0 ** (4 - np.floor(np.log10(np.minimum(abs(array), np.ptp(finite)))))
        rounded = np.rint(array * scale) / scale
    return np.where(np.isfinite(rounded), rounded, array)
