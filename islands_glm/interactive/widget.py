"""The live figure itself: an ipywidget in Jupyter, and a self-contained page fragment elsewhere."""

import base64
import json
from collections.abc import Callable, Mapping
from html import escape
from pathlib import Path
from typing import Any
from uuid import uuid4

import anywidget
import numpy as np
import traitlets
from IPython.display import display

from ..palette import SHADES
from .controls import Control
from .recording import record, trace
from .scene import Scene
from .still import still_picture
from .text import spell

STATIC = Path(__file__).parent / "static"
RENDERER = (STATIC / "renderer.js").read_text(encoding="utf-8")
WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"
# How the book, JupyterLab, VS Code and Colab each announce a dark theme.
DARK_PAGE = ':is([data-theme="dark"],[data-jp-theme-light="false"],.vscode-dark,[theme="dark"])'


def _stylesheet() -> str:
    light, dark = ("".join(f"--ig-{r}:{pair[i]};" for r, pair in SHADES.items()) for i in (0, 1))
    return (
        (STATIC / "figure.css").read_text(encoding="utf-8")
        + f".ig-live{{{light}}}"
        + f"@media screen{{{DARK_PAGE} .ig-live{{{dark}--ig-paper:#14181e;color-scheme:dark;}}}}"
    )


class LiveFigure(anywidget.AnyWidget):
    """A figure with controls, which redraws in the browser with or without a kernel.

    Parameters
    ----------
    draw
        Takes one keyword for each control and returns a `Scene`.
    controls
        The `Slider`, `Steps` or `Choice` for each of those keywords.
    title
        A few words above the figure.
    description
        What the figure shows and how it responds, for readers who cannot see it.
    presets
        Buttons, each with the values that it gives to some of the controls.

    Attributes
    ----------
    values
        The controls' current values. Assign a dictionary to move them, or `observe` it.
    """

    _esm = RENDERER + "\nexport default { render: IslandsLive.renderWidget };"
    _css = _stylesheet()
    _spec: Any = traitlets.Dict().tag(sync=True)
    _positions: Any = traitlets.Dict().tag(sync=True)
    _twin: Any = traitlets.Unicode().tag(sync=True)  # the CSS class of this figure's HTML twin
    values: Any = traitlets.Dict()

    def __init__(
        self,
        draw: Callable[..., Scene],
        controls: Mapping[str, Control],
        *,
        title: str,
        description: str,
        presets: Mapping[str, Mapping[str, Any]] | None = None,
    ) -> None:
        self.draw, self.controls = draw, dict(controls)
        buttons = [[label, self._positions_of(v)] for label, v in (presets or {}).items()]
        spec = {"title": title, "description": description, "presets": buttons}
        spec |= record(draw, controls)
        starts = {name: control.start for name, control in controls.items()}
        self._opening_scene: Scene = trace(draw, controls, starts)
        super().__init__(_spec=spec, _positions=starts, _twin=f"ig-twin-{uuid4().hex}")

    def scene(self) -> Scene:
        """The figure at the current values, computed by numpy itself."""
        values = {n: np.float64(v) if isinstance(v, float) else v for n, v in self.values.items()}
        with np.errstate(all="ignore"):
            return self.draw(**values)

    def to_html(self) -> str:
        """The figure as HTML that needs no kernel, no network and no other file."""
        scene, description = self._opening_scene, escape(self._spec["description"])
        picture = ""
        if scene.panels:
            png = base64.b64encode(still_picture(scene)).decode()
            picture = f'<img alt="{description}" src="data:image/png;base64,{png}">'
        readouts = "".join(
            f"{readout.label}: {spell(readout.text)}. " for readout in scene.readouts
        )
        data = json.dumps(self._spec, separators=(",", ":")).replace("<", "\\u003c")
        return (
            f'<div class="ig-live"><style>{self._css}</style><div class="ig-still">'
            f'<p class="ig-title">{escape(self._spec["title"])}</p>'
            f"{picture}<p>{escape(readouts)}<em>This is a still picture. "
            "To move it in a notebook, run this cell and all the cells above it. "
            "On a web page, allow scripts.</em></p></div>"
            f'<script type="application/json">{data}</script>'
            f"<script>{RENDERER}</script><script>IslandsLive.mountAll();</script></div>"
        )

    def _ipython_display_(self) -> None:
        """Show the widget, and then its HTML twin, which the widget hides while it is on view.

        They are two outputs because Jupyter shows only one form of each, and prefers a widget
        even when its kernel has gone.
        """
        data, metadata = self._repr_mimebundle_() or ({}, {})
        display({WIDGET_VIEW: data[WIDGET_VIEW]}, metadata=metadata, raw=True)
        twin = f'<div class="ig-twin {self._twin}">{self.to_html()}</div>'
        display({"text/html": twin, "text/plain": repr(self)}, raw=True)

    def __repr__(self) -> str:
        return f"<Live figure: {self._spec['title'] or ', '.join(self.controls)}>"

    def _positions_of(self, values: Mapping[str, Any]) -> dict[str, float]:
        if unknown := set(values) - set(self.controls):
            raise ValueError(
                f"This figure has no control {', '.join(sorted(unknown))}; "
                f"it has {', '.join(self.controls)}."
            )
        return {name: self.controls[name].position_of(value) for name, value in values.items()}

    @traitlets.validate("values")
    def _move_controls(self, proposal: Any) -> dict[str, Any]:
        positions = self._positions | self._positions_of(proposal.value)
        return {name: self.controls[name].value_at(at) for name, at in positions.items()}

    @traitlets.observe("values")
    def _tell_browser(self, change: Any) -> None:
        self._positions = self._positions_of(change.new)

    @traitlets.observe("_positions")
    def _hear_browser(self, change: Any) -> None:
        self.values = {name: self.controls[name].value_at(at) for name, at in change.new.items()}
