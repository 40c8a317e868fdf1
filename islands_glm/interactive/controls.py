"""What the reader moves: traced sliders, and stepped controls that Python works out in advance."""

import math
import operator
from collections.abc import Mapping, Sequence
from decimal import Decimal
from typing import Any

import numpy as np


class Slider:
    """A continuous control. The figure's function is traced, and replayed at each move.

    Parameters
    ----------
    label
        What the slider sets, in words.
    low, high
        Its ends.
    value
        Where it starts; by default, the middle.
    step
        The smallest move; by default a round number that gives 100 to 250 positions.
    """

    def __init__(
        self,
        label: str,
        low: float,
        high: float,
        *,
        value: float | None = None,
        step: float | None = None,
    ) -> None:
        if not (math.isfinite(low) and math.isfinite(high) and low < high):
            raise ValueError(f"Slider {label!r} needs a finite range (low, high), lowest first.")
        if step is None:
            unit = 10.0 ** math.floor(math.log10((high - low) / 100) + 1e-9)
            step = next(unit * k for k in (5, 2, 1) if unit * k * 99.9 <= high - low)
        if not 0 < step <= high - low:
            raise ValueError(f"Slider {label!r} needs a step above 0 and within its range.")
        self.label, self.low, self.high, self.step = label, float(low), float(high), float(step)
        middle = low + step * round((high - low) / step / 2)
        self.start = self.position_of(float(f"{middle:.14g}") if value is None else value)

    def position_of(self, value: Any) -> float:
        if not self.low <= value <= self.high:
            raise ValueError(
                f"Slider {self.label!r} runs from {self.low:g} to {self.high:g}, not to {value}."
            )
        return float(value)

    def value_at(self, position: float) -> Any:
        return float(position)

    def stops(self, most: int) -> list[float]:
        """The positions that a reader can reach, thinned evenly if there are more than `most`."""
        last = math.floor((self.high - self.low) / self.step + 1e-9)
        places = np.rint(np.linspace(0, last, min(last + 1, most))).tolist()
        # In decimals, as a browser counts: three steps of 0.1 make 0.3.
        low, step = Decimal(repr(self.low)), Decimal(repr(self.step))
        return [min(float(low + int(place) * step), self.high) for place in places]

    def describe(self) -> dict[str, Any]:
        step = np.format_float_positional(self.step, precision=3, fractional=False, trim="-")
        decimals = len(step.partition(".")[2])
        # Show 0.25 in full, even if it is the end or start of a slider that moves in tenths.
        exact = (
            len(np.format_float_positional(v).partition(".")[2]) for v in (self.low, self.start)
        )
        decimals = max([decimals, *(places for places in exact if places <= decimals + 3)])
        ends = {"low": self.low, "high": self.high, "step": self.step}
        return {"kind": "slider", "label": self.label, "format": f".{decimals}f", **ends}


class Steps:
    """A slider over a few listed values, for what cannot be traced: refits and random draws.

    `options` is a list of values, or a mapping from the words shown to the values passed.
    """

    kind = "steps"

    def __init__(
        self,
        label: str,
        options: Mapping[str, Any] | Sequence[Any] | np.ndarray,
        *,
        value: Any = None,
    ) -> None:
        if isinstance(options, Mapping):
            self.names, self.options = [str(name) for name in options], list(options.values())
        else:
            self.options = list(options)
            self.names = [f"{v:.10g}" if isinstance(v, float) else str(v) for v in self.options]
        if not self.options:
            raise ValueError(f"Control {label!r} has no values to choose from.")
        self.label = label
        self.start = 0 if value is None else self.position_of(value)

    def position_of(self, value: Any) -> int:
        for same in (operator.is_, np.array_equal):  # 1 equals True, but they are two options
            for position, option in enumerate(self.options):
                if same(option, value):
                    return position
        raise ValueError(f"Control {self.label!r} offers {', '.join(self.names)}; not {value!r}.")

    def value_at(self, position: float) -> Any:
        return self.options[int(position)]

    def stops(self, most: int) -> list[float]:
        return list(range(len(self.options)))

    def describe(self) -> dict[str, Any]:
        ends = {"low": 0, "high": len(self.options) - 1, "step": 1}
        return {"kind": self.kind, "label": self.label, "names": self.names, **ends}


class Choice(Steps):
    """Radio buttons: `Steps` for options that have no order."""

    kind = "choice"


Control = Slider | Steps
