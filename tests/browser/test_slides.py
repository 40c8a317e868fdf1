"""The slides on a projector: opened from disk, at 1280 by 720."""

import pytest
from playwright.sync_api import expect
from sweeps import sweep

from islands_glm import paths
from islands_glm.exercises.catalogue import chapter_of
from islands_glm.tools.book.contents import list_pages

DECKS = [source.stem for source in list_pages(paths.BOOK) if chapter_of(source)]
DECK = "02-line-or-curve"
SMALLEST_PIXELS = 18
GO_TO = """async place => {
    Reveal.slide(place);
    await document.fonts.ready;
    for (let frame = 0; frame < 3; frame++) await new Promise(requestAnimationFrame);
}"""
FIRST = "kind => Reveal.getSlides().findIndex(slide => slide.matches(kind))"
# Words that leave the screen, or are too small. Sub- and superscripts are smaller by nature.
FAULTS = """smallest => {
    const slide = Reveal.getCurrentSlide(), body = slide.querySelector(".body"), faults = [];
    if (body.scrollHeight > body.clientHeight + 2) faults.push("too tall");
    if (slide.querySelector(".math:not(:has(math)), .ig-still")) faults.push("not drawn");
    const walker = document.createTreeWalker(body, NodeFilter.SHOW_TEXT), range = new Range();
    while (walker.nextNode()) {
        const text = walker.currentNode, parent = text.parentElement;
        range.selectNode(text);
        const box = range.getBoundingClientRect();
        if (!box.width || parent.closest(".katex-mathml, .ig-status")) continue;
        if (box.left < 0 || box.top < 0 || box.right > innerWidth || box.bottom > innerHeight)
            faults.push(`outside: ${text.data}`);
        const size = parseFloat(getComputedStyle(parent).fontSize) * Reveal.getScale();
        if (size < smallest && !parent.closest(".katex")) faults.push(`small: ${text.data}`);
    }
    return faults;
}"""
SLIDERS = "Object.values(document.querySelector('.present .ig-live').figure.positions)"


def open_deck(new_page, site, name=DECK, at=".title", **options):
    page = new_page(viewport={"width": 1280, "height": 720}, **options)
    page.goto((site / "slides" / f"{name}.html").as_uri())
    page.wait_for_function("Reveal.isReady()")
    page.evaluate(GO_TO, page.evaluate(FIRST, at))
    return page


@pytest.mark.parametrize("name", sweep(DECKS, quick=lambda name: name == DECK))
def test_every_slide_fits_and_can_be_read_at_the_back(new_page, site, name):
    page = open_deck(new_page, site, name)
    faults = []
    for place in range(page.evaluate("Reveal.getTotalSlides()")):
        page.evaluate(GO_TO, place)
        faults += [f"{place + 1}: {fault}" for fault in page.evaluate(FAULTS, SMALLEST_PIXELS)]
    assert faults == []


def test_arrows_move_a_slider_and_a_clicker_turns_the_slide(new_page, site):
    page = open_deck(new_page, site, at=".figure")
    place, (intercept, slope) = page.evaluate(f"[Reveal.getIndices().h, {SLIDERS}]")
    page.locator(".present input").first.focus()
    page.keyboard.press("ArrowRight")
    assert page.evaluate(SLIDERS) == pytest.approx([intercept + 0.01, slope])
    page.keyboard.press("PageDown")
    page.keyboard.press("ArrowRight")
    assert page.evaluate("Reveal.getIndices().h") == place + 2


def test_a_quick_question_keeps_its_answer_until_the_next_key(new_page, site):
    page = open_deck(new_page, site, at=":has(.answer)")
    looks = "options => options.map(option => getComputedStyle(option).color)"
    options = page.locator(".present .body li")
    expect(page.locator(".present .body .answer")).to_be_hidden()
    assert len(set(options.evaluate_all(looks))) == 1
    page.keyboard.press("ArrowRight")
    expect(page.locator(".present .body .answer")).to_contain_text("Right")
    expect(page.locator(".present .body .answer")).to_be_visible()


def test_the_speakers_view_shows_what_to_ask(new_page, site):
    page = open_deck(new_page, site, at=".figure")
    with page.expect_popup() as speaker:
        page.keyboard.press("s")
    notes = speaker.value.locator(".speaker-controls-notes")
    expect(notes).to_contain_text("What will raising the intercept do", timeout=30_000)


def test_a_drag_lands_under_the_pointer_on_a_scaled_slide(driver, site):
    from other_browsers import touch, wait_until

    size = driver.get_window_size()
    driver.set_window_size(1280, 800)
    try:
        driver.get((site / "slides/04-interpretation.html").as_uri())
        wait_until(driver, "Reveal.isReady()")
        driver.execute_script(f"Reveal.slide(({FIRST})('.figure'))")
        ticks = "[...document.querySelectorAll('.present .ig-drag .ig-tick')]"
        touch(driver, wait_until(driver, f"{ticks}.find(tick => tick.textContent == '100')"))
        wait_until(driver, f"Math.abs({SLIDERS}[0] - 100) <= 5")
    finally:
        driver.set_window_size(size["width"], size["height"])
