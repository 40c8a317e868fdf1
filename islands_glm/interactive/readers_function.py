"""The function given to `ig.live`: called plainly, recorded once a frame, and the two compared."""

import contextlib
import io
import warnings
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from .comparing import Results, Setting, compare, describe
from .controls import Control, Slider, Steps
from .patches import patched_libraries
from .recording import trace
from .refusals import TraceError, refuse
from .stand_ins import StandIns
from .sums import shorten_sums
from .tracer import Traced, as_array

MAX_POINTS = 200_000


class ReadersFunction:
    """`function`, with `arguments` for the parameters that have no control."""

    def __init__(
        self,
        function: Callable[..., Any],
        arguments: Mapping[str, Any],
        controls: Mapping[str, Control],
        x: Any,
        name: str,
    ) -> None:
        self.function, self.arguments, self.controls = function, dict(arguments), controls
        self.x, self.name = None if x is None else as_array(x), name
        self.start: Setting = {name: control.start for name, control in controls.items()}
        self._stepped = {n: c for n, c in controls.items() if isinstance(c, Steps)}
        self._has_slider = len(self._stepped) < len(controls)
        self._records: dict[tuple[float, ...], Results] = {}
        # A plain call comes first, so that a mistake in the function shows as its own error.
        self.opening = (self._call_plainly if self._has_slider else self.recorded)(self.start)
        self.recorded(self.start)

    def results(self, values: Mapping[str, Any]) -> Results:
        """What to draw for the controls' values, which may be tracers."""
        if self._has_slider and not any(isinstance(value, Traced) for value in values.values()):
            return self._call(self.function, self.arguments | dict(values))
        return self.recorded(self.frame_of(values))

    def frame_of(self, values: Mapping[str, Any]) -> Setting:
        return self.start | {n: c.position_of(values[n]) for n, c in self._stepped.items()}

    def recorded(self, setting: Setting) -> Results:
        """The one record of a frame, so that what is checked is what is drawn."""
        frame = {name: setting[name] for name in self._stepped}
        key = tuple(frame.values())
        if key not in self._records:
            record = self._trace if self._has_slider else self._call_plainly
            self._records[key] = record(self.start | frame)
        return self._records[key]

    def plain(self, setting: Setting) -> Results:
        """The function's own results, without repeating whatever it prints."""
        try:
            with contextlib.redirect_stdout(io.StringIO()):
                return self._call_plainly(setting)
        except Exception as error:
            raise TraceError(
                f"The function fails at {describe(setting, self.controls)} "
                f"({type(error).__name__}: {error}). Keep each slider to values that it accepts."
            ) from error

    def check(self) -> None:
        """Refuse the function if its records do not give its own results."""
        if self._has_slider:
            with warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"):
                compare(self.recorded, self.plain, self.controls)

    def _call_plainly(self, setting: Setting) -> Results:
        values = {name: control.value_at(setting[name]) for name, control in self.controls.items()}
        with np.errstate(all="ignore"):
            try:
                return self._call(self.function, self.arguments | values)
            except (ArithmeticError, AttributeError, TypeError):
                if not self._has_slider:
                    raise
            # Python's floats stop at 1 / 0 and have no array methods; numpy's carry on.
            sliders = [name for name, c in self.controls.items() if isinstance(c, Slider)]
            values |= {name: np.float64(values[name]) for name in sliders}
            return self._call(self.function, self.arguments | values)

    def _trace(self, setting: Setting) -> Results:
        def call(**values: Any) -> Results:
            stand_in = StandIns()
            arguments = {name: stand_in(v) for name, v in (self.arguments | values).items()}
            results = self._call(stand_in(self.function), arguments)
            shorten_sums(sum(results.values(), ()))
            return results

        try:
            with patched_libraries(), contextlib.redirect_stdout(io.StringIO()):
                return trace(call, self.controls, setting)
        except Exception as error:
            self.plain(setting)  # if this fails too, the function is at fault and not the tracer
            if isinstance(error, TraceError):
                raise
            refuse(f"repeat what this function does with a slider ({error})")

    def _call(self, function: Callable[..., Any], arguments: Mapping[str, Any]) -> Results:
        """Each thing that the function returns, as (x, y)."""
        # Copies, since the function is called many times and may change its arguments.
        arrays = np.ndarray | pd.Series | pd.DataFrame
        returned = function(
            **{name: v.copy() if isinstance(v, arrays) else v for name, v in arguments.items()}
        )
        items = returned if isinstance(returned, Mapping) else {self.name: returned}
        return {str(label): self._pair(label, v, v is returned) for label, v in items.items()}

    def _pair(self, label: Any, item: Any, is_alone: bool) -> tuple[Any, Any]:
        if item is None or type(item).__module__.startswith("matplotlib"):
            raise ValueError(
                "The function must return the numbers to draw; ig.live does the plotting."
            )
        is_pair = isinstance(item, tuple) and len(item) == 2 and as_array(item[0]).ndim > 0
        x, y = (as_array(item[0]), as_array(item[1])) if is_pair else (self.x, as_array(item))
        if y.shape[1:] == (1,):
            y = y[:, 0]
        if y.ndim == 0 and x is not None and (is_pair or is_alone):
            y = y * np.ones(x.shape)  # a flat line
        if not 0 < y.size <= MAX_POINTS:
            raise ValueError(f"{label} has {y.size:,} values; ig.live draws 1 to {MAX_POINTS:,}.")
        if x is None:
            x = np.arange(float(y.shape[-1])) if y.ndim else np.zeros(())
        return x, y
