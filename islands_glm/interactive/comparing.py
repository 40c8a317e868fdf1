"""Holds the record of a reader's function against plain calls, across the controls' settings."""

import itertools
import math
import time
from collections.abc import Callable, Iterator, Mapping
from typing import Any

import numpy as np

from ..messages import listing
from .controls import Control, Slider
from .recording import frame_positions
from .refusals import refuse
from .replay import Replay

# A position for each control; and each thing that a function returned, as (x, y).
Setting = dict[str, float]
Results = dict[str, tuple[Any, Any]]

WHOLE_GRID = 1000  # up to this many settings, every one is tried
ALONG_A_SLIDER = 300
AT_RANDOM = 200
SECONDS = 2.0  # for the settings beyond the essential ones
CLOSE = 2e-6  # finer than a readout's five digits, and wide enough for float32 data


def compare(
    recorded: Callable[[Setting], Results],
    plain: Callable[[Setting], Results],
    controls: Mapping[str, Control],
) -> None:
    """Refuse a record that differs from a plain call at any setting that is tried."""
    replays: dict[int, Replay] = {}
    for setting in _settings(controls):
        record, wanted = recorded(setting), plain(setting)
        if id(record) not in replays:
            replays[id(record)] = Replay(sum(record.values(), ()))
        same_names = list(record) == list(wanted)
        if not (same_names and _agrees(replays[id(record)], setting, sum(wanted.values(), ()))):
            refuse(
                f"repeat this function: at {describe(setting, controls)} it returns other values "
                "than its recorded arithmetic gives",
                "Draw random numbers outside it, keep nothing from one call to the next, and do "
                "not change arrays in place (write a = a + b).",
            )


def describe(setting: Setting, controls: Mapping[str, Control]) -> str:
    """``a=0.5 and b=2``."""
    return listing(
        f"{name}={setting[name]:.10g}"
        if isinstance(control, Slider)
        else f"{name}={control.names[int(setting[name])]}"
        for name, control in controls.items()
    )


def _settings(controls: Mapping[str, Control]) -> Iterator[Setting]:
    """Every frame and the corners, then as many others as time allows, then the start again."""
    rng = np.random.default_rng(0)
    start = {name: control.start for name, control in controls.items()}
    stops = {name: control.stops(WHOLE_GRID) for name, control in controls.items()}
    sliders = [name for name, control in controls.items() if isinstance(control, Slider)]

    def anywhere(names: Any) -> Setting:
        return {name: stops[name][rng.integers(len(stops[name]))] for name in names}

    for frame in frame_positions(controls):
        yield from (frame, frame | anywhere(sliders))
    corners = itertools.product(*((stops[name][0], stops[name][-1]) for name in sliders))
    for corner in itertools.islice(corners, 32):
        yield start | dict(zip(sliders, corner, strict=True))

    if math.prod(map(len, stops.values())) <= WHOLE_GRID:
        others = [dict(zip(stops, at, strict=True)) for at in itertools.product(*stops.values())]
    else:
        others = [start | {n: at} for n in sliders for at in controls[n].stops(ALONG_A_SLIDER)]
        others += [anywhere(controls) for _ in range(AT_RANDOM)]
    deadline = time.thread_time() + SECONDS
    last_call = time.monotonic() + 5 * SECONDS  # for a function that waits rather than works
    for place in rng.permutation(len(others)):
        if time.thread_time() > deadline or time.monotonic() > last_call:
            break
        yield others[place]
    yield start


def _agrees(replay: Replay, setting: Setting, wanted: tuple[Any, ...]) -> bool:
    for place, (got, want) in enumerate(zip(replay(setting), wanted, strict=True)):
        if not isinstance(want, np.ndarray | float) or got.shape != np.shape(want):
            return False
        if _within(got, want, 0):
            continue
        # A sum that should be 0 is all rounding error, and so is a curve where it crosses 0.
        rng, sizes = np.random.default_rng(0), abs(np.extract(np.isfinite(want), want))
        noise = np.fmax.reduce([abs(replay(setting, rng)[place] - got) for _ in range(5)])
        typical = np.median(sizes) if sizes.size else 0
        if not _within(got, want, CLOSE * typical + np.minimum(100 * noise, CLOSE)):
            return False
    return True


def _within(got: np.ndarray, want: Any, slack: Any) -> bool:
    # Below 1e-300, floats are running out of digits.
    near = abs(got - want) <= CLOSE * np.minimum(abs(got), abs(want)) + slack + 1e-300
    return bool(near.all() or (near | (got == want) | (np.isnan(got) & np.isnan(want))).all())
