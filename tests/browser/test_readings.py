"""What a figure tells its reader is true: its numbers, its edges and its links."""

import numpy as np
import pytest
from live_probe import readouts_of, show
from playwright.sync_api import expect

from islands_glm.interactive import (
    Axis,
    Band,
    Bars,
    Choice,
    Line,
    LiveFigure,
    Panel,
    Points,
    Readout,
    Rule,
    Scene,
    Segments,
    Slider,
)
from islands_glm.interactive.text import format_reading

READINGS = [
    (0, ".3f", "0.000"),
    (0.0006, ".3f", "0.001"),
    (0.0004, ".3f", "0.0004"),
    (-0.003, "+.2f", "-0.003"),
    (0.3, ",.0f", "0.3"),
    (1e-9, ".3f", "almost 0"),
    (-1e-9, "+.1f", "almost 0"),
    (0.00031, ".1%", "0.03%"),
    (1e-9, ".1%", "almost 0%"),
    (0.9997, ".1%", "99.97%"),
    (1 - 1e-9, ".0%", "almost 100%"),
    (1, ".0%", "100%"),
    (1.001, ".0%", "100%"),
]
TIPS = """element => [...element.querySelectorAll(".ig-beyond path")].map(path => {
    const { width, height } = element.figure.panels[0].frame, { x, y } = path.getPointAtLength(0);
    return [x / width, 1 - y / height];
})"""


def figure_of(draw, **options):
    controls = {"a": Slider("Size", -2, 2, value=0.5, step=0.1)}
    return LiveFigure(draw, controls, title="Test", description="A test.", **options)


def test_nothing_is_rounded_to_zero_or_to_certainty(page):
    def draw(a):
        readings = enumerate(READINGS)
        return Scene(
            [], [Readout(str(i), f"{{:{spec}}}", 2 * a * v) for i, (v, spec, _) in readings]
        )

    wanted = [words for *_, words in READINGS]
    assert [format_reading(value, spec) for value, spec, _ in READINGS] == wanted
    shown = readouts_of(show(page, figure_of(draw))).values()
    assert [words.replace("−", "-") for words in shown] == wanted


def test_a_slider_set_between_its_steps_shows_the_number_in_use(page):
    figure = figure_of(
        lambda a: Scene([], [Readout("Twice", "{}", 2 * a)]), presets={"Fit": {"a": 1.234}}
    )
    element = show(page, figure)
    element.get_by_role("button", name="Fit").click()
    expect(element.locator(".ig-slider b")).to_have_text("1.234")


def test_an_arrow_stands_where_a_mark_has_left_its_axes(page):
    def draw(a):
        marks = [
            Points([0.1, np.nan], a),
            Bars(0.3, a, span=0.1),
            Segments(0.4, 0.2, a, 0.2),
            Rule(x=a, role="truth"),
            Line([0.6, 0.7, 0.8], a),
            Band([0.8, 0.9, 1], a, a + 0.1),
            Line([0, 1], [-3, 3]),  # seen to run off the panel
        ]
        return Scene([Panel(Axis("x", 0, 1), Axis("y", 0, 1), marks)])

    element = show(page, figure_of(draw))
    assert element.evaluate(TIPS) == []
    element.get_by_role("slider").fill("1.5")
    wanted = [[0.1, 1], [0.3, 1], [1, 0.2], [1, 0.5], [0.7, 1], [0.8, 1]]
    np.testing.assert_allclose(element.evaluate(TIPS), wanted, atol=0.02)
    element.get_by_role("button", name="Reset").click()
    assert element.evaluate(TIPS) == []


@pytest.fixture
def twins(tmp_path):
    """The address of a long page with the same figure twice, the second in a fold."""
    controls = {"a": Slider("Size", -2, 2, value=0.5), "b": Choice("Kind", ["plain", "μ & σ?"])}
    html = LiveFigure(lambda a, b: Scene([]), controls, title="Size, μ", description="").to_html()
    file = tmp_path / "twins.html"
    file.write_text(
        f'<!doctype html><meta charset="utf-8">{html}<div style="height: 3000px"></div>'
        f"<details><summary>More</summary>{html}</details>",
        "utf-8",
    )
    return file.as_uri()


def settings_on(page):
    return page.locator(".ig-live").evaluate_all("all => all.map(one => one.figure.positions)")


def test_a_copied_link_restores_that_figure_and_no_other(new_page, twins):
    page, other = new_page(permissions=["clipboard-read", "clipboard-write"]), new_page()
    page.goto(twins)
    page.get_by_text("More").click()
    second = page.locator(".ig-live").last
    second.get_by_role("slider").fill("-1.24")
    second.get_by_label("μ & σ?").check()
    second.get_by_role("button", name="Copy link").click()
    expect(second).to_contain_text("Copied.")
    link = page.evaluate("navigator.clipboard.readText()")
    wanted = [{"a": 0.5, "b": 0}, {"a": -1.24, "b": 1}]
    other.goto(link)
    assert settings_on(other) == wanted
    expect(other.locator(".ig-live").last).to_be_in_viewport()

    second.get_by_role("button", name="Reset").click()
    page.goto(link)  # in the same tab, where the page does not load again
    expect(second.get_by_role("slider")).to_have_value("-1.24")


def test_a_link_with_settings_that_the_figure_lacks_says_so(page, twins):
    page.goto(f"{twins}#size-μ?a=9&a=&a=two&b=1&<img src%3Dx>=1")
    expect(page.locator(".ig-note").first).to_contain_text("Size; Size; Size; Kind; <img src=x>.")
    assert settings_on(page) == [{"a": 0.5, "b": 0}] * 2
    assert page.locator("img").count() == 0


@pytest.mark.exhaustive
def test_without_a_clipboard_the_link_is_shown(page, twins):
    page.add_init_script("delete Navigator.prototype.clipboard")
    page.goto(twins)
    page.get_by_role("button", name="Copy link").first.click()
    expect(page.get_by_role("link")).to_have_text(f"{twins}#size-%CE%BC?a=0.5&b=plain")
