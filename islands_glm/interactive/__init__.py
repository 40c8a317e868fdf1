"""Live figures: numpy functions of their sliders, recorded here and replayed in the browser."""

from .controls import Choice, Slider, Steps
from .marks import Band, Bars, Label, Line, Points, Polygon, Rule, Segments, stems
from .refusals import TraceError
from .scene import Axis, Drag, Panel, Readout, Scene
from .text import Words
from .widget import LiveFigure

__all__ = [
    "Axis",
    "Band",
    "Bars",
    "Choice",
    "Drag",
    "Label",
    "Line",
    "LiveFigure",
    "Panel",
    "Points",
    "Polygon",
    "Readout",
    "Rule",
    "Scene",
    "Segments",
    "Slider",
    "Steps",
    "TraceError",
    "Words",
    "stems",
]
