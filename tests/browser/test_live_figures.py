"""The book's live figures: right numbers, working controls, and nothing broken at any extreme."""

import itertools

import numpy as np
import pytest
from catalogue import MAKERS, figure_named
from live_probe import DRAWING, FAULTS, marks_of, readouts_of, show
from numpy.testing import assert_allclose
from playwright.sync_api import expect
from scipy import stats
from sweeps import sweep

import islands_glm as ig
from islands_glm.exercises.catalogue import chapter_of
from islands_glm.figures.common import hormone_and_hunts
from islands_glm.paths import CHAPTERS

MOVE = "(element, positions) => element.figure.move(positions)"
IN_STEP = "({ figure }) => figure.width === figure.grid.node().getBoundingClientRect().width"


def corners(figure):
    ends = [(c.describe()["low"], c.describe()["high"]) for c in figure.controls.values()]
    return [dict(zip(figure.controls, corner, strict=True)) for corner in itertools.product(*ends)]


@pytest.mark.exhaustive
@pytest.mark.parametrize("name", MAKERS)
def test_browser_matches_numpy_and_draws_cleanly_at_every_extreme(page, name):
    figure = figure_named(name)
    starts = {key: control.start for key, control in figure.controls.items()}
    settings = [starts, *corners(figure)]
    for width in (760, 359):  # the book's column on a desktop and on a 375 px phone
        page.set_viewport_size({"width": width, "height": 900})
        element = show(page, figure)
        for positions in settings:
            element.evaluate(MOVE, positions)
            assert element.evaluate(FAULTS) == [], (width, positions)

    for positions in settings[:3] + settings[-1:]:
        element.evaluate(MOVE, positions)
        figure.values = {key: figure.controls[key].value_at(at) for key, at in positions.items()}
        for panel, drawn in zip(figure.scene().panels, marks_of(element), strict=True):
            for mark, coordinates in zip(panel.marks, drawn, strict=True):
                for axis, wanted in mark.coordinates.items():
                    wanted = np.broadcast_to(wanted, mark.shape).ravel()
                    # Fixed coordinates travel rounded to five digits.
                    assert_allclose(coordinates[axis], wanted, rtol=1e-4, atol=1e-9)


@pytest.mark.parametrize(
    "chapter",
    sweep(
        sorted(path.stem for path in CHAPTERS.glob("*.md") if chapter_of(path)),
        quick=lambda name: name < "04",
    ),
)
def test_every_control_on_the_published_page_works_by_keyboard(page, site, chapter):
    page.goto((site / "chapters" / f"{chapter}.html").as_uri())
    elements = page.locator(".ig-live").all()
    assert elements, "every chapter has a live figure"
    for element in elements:
        # The column changes width as the page loads, and the figure follows a frame later.
        page.wait_for_function(IN_STEP, arg=element.element_handle())
        opening = element.evaluate(DRAWING)
        controls = element.locator("input[type=range], input[type=radio]:checked")
        # Some controls matter only once another has moved, so go round twice without resetting.
        worked = set()
        for key in ("End", "Home"):
            for place in range(controls.count()):
                before, control = element.evaluate(DRAWING), controls.nth(place)
                control.press(key if control.get_attribute("type") == "range" else "ArrowRight")
                if element.evaluate(DRAWING) != before:
                    worked.add(place)
                assert element.evaluate(FAULTS) == []
        assert worked == set(range(controls.count())), element.get_attribute("aria-label")
        element.get_by_role("button", name="Reset").press("Enter")
        assert element.evaluate(DRAWING) == opening


def test_poisson_stems_are_scipys(page):
    element = show(page, figure_named("counts.poisson_distribution"))
    for mean in (0.2, 7.3, 20):
        element.get_by_label("Mean number of hunts").fill(str(mean))
        dots = marks_of(element)[0][-1]
        assert_allclose(dots["y"], stats.poisson.pmf(dots["x"], mean), rtol=1e-11)


def test_running_score_is_scipys(page):
    element = show(page, figure_named("likelihood.fit_by_hand"))
    element.get_by_label("Intercept").fill("1.75")
    element.get_by_label("Slope").fill("0.0042")
    x, y = hormone_and_hunts(None)
    score = -stats.poisson.logpmf(y, np.exp(1.75 + 0.0042 * x)).sum()
    assert readouts_of(element)["Score (NLL)"] == f"{score:,.1f}"


def test_dragging_the_intercept_and_slope_moves_the_curve_on_both_scales(page, site):
    page.goto((site / "chapters" / "02-line-or-curve.html").as_uri())
    element = page.locator(".ig-live", has=page.get_by_label("Intercept")).first
    for label in ("Intercept", "Slope"):
        before = [panel.inner_html() for panel in element.locator(".ig-panel").all()]
        slider = element.get_by_role("slider", name=label)
        slider.drag_to(slider, target_position={"x": slider.bounding_box()["width"] * 0.7, "y": 14})
        after = [panel.inner_html() for panel in element.locator(".ig-panel").all()]
        assert [a != b for a, b in zip(before, after, strict=True)] == [True, True]
    b0, b1 = (float(element.get_by_role("slider").nth(i).input_value()) for i in (0, 1))
    curve = marks_of(element)[1][-1]
    assert_allclose(curve["y"], np.exp(b0 + b1 * curve["x"]), rtol=1e-3)


def test_a_finger_drags_the_point_and_taps_a_slider(new_page):
    page = new_page(has_touch=True, is_mobile=True)
    element = show(page, figure_named("likelihood.likelihood_surface"))
    box = element.locator(".ig-drag").bounding_box()
    touch = page.context.new_cdp_session(page)
    for kind, share in (("touchStart", 0.3), ("touchMove", 0.6), ("touchMove", 0.9)):
        finger = {"x": box["x"] + share * box["width"], "y": box["y"] + 0.2 * box["height"]}
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [finger]})
    touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    page.wait_for_function("document.querySelector('.ig-live').figure.positions.b0 > 2")
    intercept = element.get_by_role("slider", name="Intercept")
    intercept.tap(position={"x": 3, "y": 14})
    expect(intercept).to_have_value("0")


def test_readouts_are_announced_once_the_slider_rests(page):
    page.clock.install(time=0)
    element = show(page, figure_named("counts.poisson_distribution"))
    page.clock.pause_at(3600)
    for _ in range(5):
        element.get_by_role("slider").press("ArrowRight")
        page.clock.run_for(200)
    assert element.get_by_role("status").text_content() == ""
    page.clock.run_for(1000)
    assert element.get_by_role("status").text_content().startswith("Mean: 3.5. Variance: 3.5.")


def test_a_still_picture_shows_where_scripts_do_not_run(new_page, site):
    page = new_page(java_script_enabled=False)
    page.goto((site / "chapters" / "01-counts.html").as_uri())
    picture = page.locator(".ig-live img").first
    assert picture.bounding_box()["height"] > 200
    assert "Poisson" in picture.get_attribute("alt")


def test_the_readers_words_stay_text(page):
    words = "</script><img src=x onerror=alert(1)> {0} $a_$ <!--"
    figure = ig.live(
        lambda a, b: {words: a * np.arange(3), f"{words}!": a},
        a=(0, 2),
        b=[words, "plain"],
        xlabel=words,
        title=words,
        description=words,
    )
    element = show(page, figure)
    assert page.locator("img").count() == 0
    assert element.locator(".ig-title").inner_text() == words
    assert readouts_of(element) == {f"{words}!": "1"}
