"""The site under a finger: in Chromium, which emulates scrolling too, and in Firefox and WebKit."""

import itertools

import numpy as np
import pytest
from catalogue import MAKERS, figure_named
from chromium import open_page
from live_probe import FAULTS, show
from playwright.sync_api import expect

from islands_glm.interactive import Axis, Drag, LiveFigure, Panel, Points, Scene, Slider

PHONE = {"viewport": {"width": 375, "height": 740}, "has_touch": True, "is_mobile": True}
CHAPTER = "chapters/02-line-or-curve.html"
POSITIONS = "document.querySelector('.ig-live').figure.positions"
# What lies on top at each control in view, where that is not the control itself.
COVERING = """() => [...document.querySelectorAll(".ig-live :is(input, button)")].flatMap(part => {
    const { x, y, width, height } = part.getBoundingClientRect();
    const top = y > 80 && document.elementFromPoint(x + width / 2, y + height / 2);
    return top && top !== part ? [top.outerHTML] : [];
})"""
CONTROLS_AT = """(element, settings) => [...new Set(settings.map(positions => {
    element.figure.show(positions);
    return [...element.querySelectorAll("input, button, .ig-drag")]
        .map(part => Math.round(part.getBoundingClientRect().y + scrollY)).join();
}))]"""


def dragged_figure(**drag):
    def draw(a, b):
        axes = Axis("a", 0, 10), Axis("b", 0, 10)
        return Scene([Panel(*axes, [Points(a, b)], drag=Drag(**drag))])

    sliders = {name: Slider(name, 0, 10, value=1, step=1) for name in "ab"}
    return LiveFigure(draw, sliders, title="A dot", description="A dot.")


def long_page(folder, figure):
    file = folder / "figure.html"
    file.write_text(
        '<!doctype html><meta charset="utf-8"><meta name="viewport" content="width=device-width">'
        f'<body style="padding: 200px 0 2000px">{figure.to_html()}',
        "utf-8",
    )
    return file.as_uri()


def swipe(page, element, across, down):
    box = element.bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    touch = page.context.new_cdp_session(page)
    for share in np.linspace(0, 1, 7):
        finger = {"x": x + share * across, "y": y + share * down}
        kind = "touchMove" if share else "touchStart"
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [finger]})
    touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})


@pytest.mark.parametrize(
    ("drag", "target"), [({"x": "a"}, ".ig-drag"), ({"y": "b"}, ".ig-drag"), ({"x": "a"}, "input")]
)
def test_an_upward_swipe_scrolls_and_leaves_the_figure_alone(new_page, tmp_path, drag, target):
    page = new_page(**PHONE)
    page.goto(long_page(tmp_path, dragged_figure(**drag)))
    swipe(page, page.locator(target).first, 6, -150)
    page.wait_for_function("scrollY > 50")
    assert page.evaluate(POSITIONS) == {"a": 1, "b": 1}
    expect(page.get_by_role("slider").first).to_have_value("1")


def test_a_sideways_swipe_drags_and_a_tap_sets(new_page, tmp_path):
    page = new_page(**PHONE)
    page.goto(long_page(tmp_path, dragged_figure(y="b")))
    page.locator(".ig-drag").tap(position={"x": 150, "y": 9})
    page.wait_for_function(f"{POSITIONS}.b === 10")
    page.goto(long_page(tmp_path, dragged_figure(x="a")))
    swipe(page, page.locator(".ig-drag"), 165, -20)
    page.wait_for_function(f"{POSITIONS}.a === 10")
    swipe(page, page.get_by_role("slider").last, 165, -20)
    page.wait_for_function(f"{POSITIONS}.b === 10")
    assert page.evaluate("scrollY") == 0


@pytest.mark.exhaustive
def test_nothing_floats_over_the_controls_on_the_way_back_up(new_page, site):
    page = new_page(**PHONE)
    open_page(page, site / CHAPTER)
    page.locator(".ig-buttons").first.evaluate("row => row.scrollIntoView({behavior: 'instant'})")
    for _ in range(30):
        page.evaluate(
            "scrollBy({top: -25, behavior: 'instant'}); new Promise(requestAnimationFrame)"
        )
        assert page.evaluate(COVERING) == []


def test_the_drawer_gives_way_to_the_chosen_section_and_no_tooltip_stays(new_page, site):
    page = new_page(**PHONE)
    page.clock.install()
    open_page(page, site / CHAPTER)
    page.locator(".theme-switch-button").tap()
    page.clock.run_for(2000)
    assert page.get_by_role("tooltip").count() == 0
    page.locator(".secondary-toggle").tap()
    page.locator("dialog").get_by_role("link", name="Summary").tap()
    expect(page.locator("dialog[open]")).to_have_count(0)
    expect(page.locator("#summary > h2")).to_be_in_viewport()
    expect(page.locator("#summary")).to_be_focused()


@pytest.mark.exhaustive
@pytest.mark.parametrize("name", MAKERS)
def test_controls_stay_where_they_are_as_the_figure_changes(page, name):
    figure = figure_named(name)
    stops = [control.stops(4) for control in figure.controls.values()]
    settings = [dict(zip(figure.controls, at, strict=True)) for at in itertools.product(*stops)]
    for width in (359, 760):
        page.set_viewport_size({"width": width, "height": 900})
        places = show(page, figure).evaluate(CONTROLS_AT, settings[:: len(settings) // 25 + 1])
        assert len(places) == 1, (width, places)


def test_a_finger_drags_and_taps_in_other_browsers(driver, tmp_path):
    from other_browsers import touch, wait_until

    driver.get(long_page(tmp_path, dragged_figure(x="a")))
    plot = driver.find_element("css selector", ".ig-drag")
    assert "pan-y" in plot.value_of_css_property("touch-action")
    if driver.name == "firefox":  # WebKitGTK's driver has only a mouse, which drags at once
        touch(driver, plot, (0, 60), (2, 20), (4, -60))
        assert driver.execute_script(f"return {POSITIONS}.a") == 1
    touch(driver, plot, (0, 0), (40, 0), (plot.size["width"] // 2 - 12, 0))
    wait_until(driver, f"{POSITIONS}.a === 10")
    touch(driver, driver.find_element("xpath", "//button[.='Reset']"))
    wait_until(driver, f"{POSITIONS}.a === 1")


def test_a_chapter_draws_scrolls_and_opens_its_drawer_in_other_browsers(driver, site):
    from other_browsers import touch, turn_wheel, wait_until

    driver.get((site / CHAPTER).as_uri())
    wait_until(driver, "document.querySelector('.katex') && !document.querySelector('.ig-still')")
    for figure in driver.find_elements("css selector", ".ig-live"):
        wait_until(driver, f"({FAULTS})(arguments[0]).length === 0", figure)
    plot = driver.find_element("css selector", ".ig-drag")
    top = turn_wheel(driver, plot, 200)
    wait_until(driver, f"scrollY > {top + 100}")

    driver.get((site / "chapters/01-counts.html").as_uri())
    touch(driver, driver.find_element("css selector", ".secondary-toggle"))
    link = wait_until(driver, "document.querySelector('dialog[open] [href=\"#summary\"]')")
    wait_until(driver, "!arguments[0].closest('dialog').getAnimations().length", link)
    touch(driver, link)
    wait_until(driver, "!document.querySelector('dialog[open]')")
    wait_until(
        driver, "Math.abs(document.getElementById('summary').getBoundingClientRect().y) < 200"
    )


def test_a_link_restores_a_figure_in_other_browsers(driver, tmp_path):
    from other_browsers import wait_until

    driver.get(long_page(tmp_path, dragged_figure(x="a")) + "#a-dot?a=7&b=3")
    assert wait_until(driver, POSITIONS) == {"a": 7, "b": 3}
