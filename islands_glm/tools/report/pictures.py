"""The package's static plots, as inline SVG that follows the page's light or dark colours."""

import io
import re
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from itertools import count

import matplotlib as mpl
import numpy as np
from markupsafe import Markup
from matplotlib.figure import Figure

from islands_glm import plots
from islands_glm.families import FAMILIES
from islands_glm.fitting.result import Fit
from islands_glm.palette import COLOURS
from islands_glm.plots.drawing import MOST_GROUPS
from islands_glm.plots.style import use_style

from .choice import Choice
from .effects import partners
from .study import Study

MOST_PREDICTORS = 8
MOST_VECTOR_POINTS = 1000
VARIABLES = {colour: f"var(--{role})" for role, colour in COLOURS.items()}
VARIABLES |= {"#ffffff": "var(--paper)", "#cccccc": "none"}  # markers' rims and legends' frames


@dataclass(frozen=True)
class Picture:
    """A plot, its caption, and a description for those who cannot see it."""

    svg: Markup
    caption: str
    description: str


def draw_all(study: Study, choice: Choice, compared: set[str]) -> dict[str, list[Picture]]:
    """The pictures of each section of the page."""
    model, y, serial = choice.model, study.response, count()
    predictors = list(dict.fromkeys([*study.interest, *study.predictors]))[:MOST_PREDICTORS]

    def picture(caption: str, description: str, plot: Callable[..., object]) -> Picture:
        return Picture(_as_svg(plot, next(serial)), caption, description)

    data = [
        picture(
            "How often each count occurs",
            f"A histogram of {y}, which runs from {study.y.min():,.0f} to {study.y.max():,.0f}.",
            partial(plots.histogram, study.y),
        )
    ]
    for x in dict.fromkeys(filter(None, [*predictors, study.exposure])):
        table = study.rows[[x, y]].astype({x: "category"} if x in study.levels else {})
        plot = partial(plots.scatter, table, x, y)
        data.append(picture(f"The counts against {x}", f"A point for each row: {y} by {x}.", plot))

    rootograms = [
        picture(
            FAMILIES[family].title,
            f"A rootogram: the observed frequencies of {y}, hung from those the model expects.",
            partial(plots.rootogram, choice.candidates[family]),
        )
        for family in choice.checked
    ]
    residuals = []
    if not study.is_binary:
        scatter = "A point for each row's residual, with their local average."
        residuals = [picture("Against the fitted mean", scatter, partial(plots.residuals, model))]
        if model.family != "quasipoisson":
            about = (
                "The sorted residuals against normal quantiles, with the band they should lie in."
            )
            residuals.append(
                picture("Against a normal distribution", about, partial(plots.qq, model))
            )
        residuals += [
            picture(f"Against {x}", scatter, partial(plots.residuals, model, x=x))
            for x in predictors
            if x not in study.levels
        ]

    effects = []
    for x in predictors:
        if x in compared:
            few = [z for z in partners(model, x) if len(study.levels.get(z, ())) <= MOST_GROUPS]
            by = next(iter(few), None)
            effects.append(
                picture(
                    f"By {x}" + (f" and {by}" if by else ""),
                    f"The predicted mean of {y} across {x}, with its 95% interval, over the data.",
                    partial(plots.effect, model, x, by, at=_held(study, model, x, by)),
                )
            )
    return {"data": data, "rootograms": rootograms, "residuals": residuals, "effects": effects}


def _held(study: Study, model: Fit, *varied: str | None) -> dict[str, object]:
    """The other categories' commonest levels, passing over those in which nothing was counted."""
    held = {}
    for name in (study.levels.keys() & model.sample.predictors) - set(varied):
        column = study.rows[name]
        held[name] = column[column.isin(column[study.y > 0])].mode().iloc[0]
    return held


def _as_svg(plot: Callable[..., object], serial: int) -> Markup:
    settings: dict = {"svg.fonttype": "none", "svg.hashsalt": str(serial), "text.usetex": False}
    with mpl.rc_context(settings), warnings.catch_warnings():
        # The browser sets the text, in fonts that have the glyphs which matplotlib's lack.
        warnings.filterwarnings("ignore", "Glyph|Matplotlib currently does not support")
        use_style()
        figure = Figure(figsize=(4.6, 3.3), layout="constrained")
        axes = figure.subplots()
        plot(ax=axes)
        for points in axes.collections:
            points.set_rasterized(np.shape(points.get_offsets())[0] > MOST_VECTOR_POINTS)
        buffer = io.StringIO()
        blank = dict.fromkeys(["Date", "Creator", "Format", "Type"])
        figure.savefig(buffer, format="svg", transparent=True, dpi=160, metadata=blank)
    svg = "<svg" + buffer.getvalue().split("<svg", 1)[1]
    svg = re.sub(r'<style.*?</style>|(?<=<g) id="[^"]*"| xmlns(:\w+)?="[^"]*"', "", svg)
    # Matplotlib has escaped the labels, so only its own tags have angle brackets.
    return Markup(re.sub(r"<[^>]*>", _recolour, svg))


def _recolour(tag: re.Match[str]) -> str:
    return re.sub(
        r"(?<=: )#[0-9a-f]{6}", lambda colour: VARIABLES.get(colour[0], colour[0]), tag[0]
    )
