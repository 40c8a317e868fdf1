"""Runs a figure's function once for each frame, and writes down what the renderer needs."""

import itertools
import math
from collections.abc import Callable, Mapping
from dataclasses import asdict
from typing import Any

from .controls import Control, Slider, Steps
from .marks import Label, Mark
from .scene import Axis, Panel, Scene
from .tape import Pool, Tape
from .text import Words
from .tracer import Traced, tracing

MAX_FRAMES = 500


def trace(
    draw: Callable[..., Any], controls: Mapping[str, Control], positions: Mapping[str, float]
) -> Any:
    """Call `draw` with a tracer for each slider and the chosen value of each other control."""
    values = {name: control.value_at(positions[name]) for name, control in controls.items()}
    for name, control in controls.items():
        if isinstance(control, Slider):
            values[name] = Traced("slider", (), values[name], name)
    with tracing():
        return draw(**values)


def frame_positions(controls: Mapping[str, Control]) -> list[dict[str, float]]:
    """Each combination of the stepped controls, the last varying fastest; sliders at the start."""
    stepped = {n: range(len(c.options)) for n, c in controls.items() if isinstance(c, Steps)}
    if (count := math.prod(map(len, stepped.values()))) > MAX_FRAMES:
        raise ValueError(
            f"The listed values of {', '.join(stepped)} make {count:,} combinations, and the "
            f"limit is {MAX_FRAMES}. List fewer, or give a range (low, high) instead."
        )
    starts = {name: control.start for name, control in controls.items()}
    combinations = itertools.product(*stepped.values())
    return [starts | dict(zip(stepped, chosen, strict=True)) for chosen in combinations]


def record(draw: Callable[..., Scene], controls: Mapping[str, Control]) -> dict[str, Any]:
    """One frame for each combination of the stepped controls."""
    writer = _FrameWriter()
    frames = [writer.frame(trace(draw, controls, at)) for at in frame_positions(controls)]
    return {
        "controls": [{"name": n, "start": c.start, **c.describe()} for n, c in controls.items()],
        "steps": writer.tape.steps.items,
        "marks": writer.marks.items,
        "frames": frames,
    }


class _FrameWriter:
    def __init__(self) -> None:
        self.tape, self.marks = Tape(), Pool()

    def frame(self, scene: Scene) -> dict[str, Any]:
        self.tape.start_frame()
        panels = [self.panel(panel) for panel in scene.panels]
        readouts = [
            {"label": readout.label, "role": readout.role, "text": self.text(readout.text)}
            for readout in scene.readouts
        ]
        return {"panels": panels, "readouts": readouts, "run": self.tape.frame_steps()}

    def panel(self, panel: Panel) -> dict[str, Any]:
        return {
            "title": panel.title,
            "height": panel.height,
            "drag": panel.drag and asdict(panel.drag),
            "x": self.axis(panel.x),
            "y": self.axis(panel.y),
            "marks": [self.marks.add(self.mark(mark)) for mark in panel.marks],
        }

    def axis(self, axis: Axis) -> dict[str, Any]:
        return {
            **vars(axis),
            "low": self.tape.record(axis.low),
            "high": self.tape.record(axis.high),
            "ticks": axis.ticks and [[float(at), words] for at, words in axis.ticks.items()],
        }

    def mark(self, mark: Mark) -> dict[str, Any]:
        at = {name: self.tape.record(array) for name, array in mark.coordinates.items()}
        text = {"text": self.text(mark.text)} if isinstance(mark, Label) else {}
        return {"kind": mark.kind, "at": at, "shape": mark.shape, **mark.style, **text}

    def text(self, parts: list[Any]) -> list[Any]:
        def piece(part: Any) -> Any:
            if isinstance(part, Words):
                return {"step": self.tape.record(part.index), "phrases": part.phrases}
            if isinstance(part, str):
                return part
            return {"step": self.tape.record(part[0]), "format": part[1]}

        return [piece(part) for part in parts]
