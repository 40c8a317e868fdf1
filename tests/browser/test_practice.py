"""Doing a chapter's exercises on its page."""

import pandas as pd
import pytest
from axe_playwright_python.sync_playwright import Axe
from chromium import open_as_served, open_page
from playwright.sync_api import expect

import islands_glm as ig
from islands_glm.exercises.catalogue import find
from islands_glm.exercises.chapter import number_sets
from islands_glm.exercises.versions import make_version

CHAPTER = "chapters/04-interpretation.html"
OTHER = "chapters/01-counts.html"
PHONE = {"width": 375, "height": 740}
MARKUP = '</textarea><img src=x onerror="oops()">'
SCORE = "nav.bd-links a[href$='04-interpretation.html'] .ig-score"


def key_of(question):
    exercise, name = question.split(".")
    return make_version(find(exercise)).keys[name]


def selector(question):
    return f'.ig-set:not([hidden]) [data-question="{question}"]'


def give(page, question, *typed):
    """Type an answer by keyboard alone, and return its form."""
    form = page.locator(selector(question))
    for place, text in enumerate(typed):
        form.locator("input").nth(place).fill(str(text))
    page.keyboard.press("Enter")
    return form


def test_answers_are_marked_remembered_counted_and_cleared(page, site):
    key = key_of("4-rate-ratio.ratio")
    loaded = open_page(page, site / CHAPTER)
    assert not [file for file in loaded if file.suffix == ".csv"]
    open_as_served(page, site / CHAPTER)
    requests = []
    page.on("request", lambda request: requests.append(request.url))

    wrong, message = key.mistakes[0]
    ratio = give(page, "4-rate-ratio.ratio", wrong[0])
    expect(ratio.get_by_role("status")).to_have_text(f"✗ {message.replace('`', '')}")
    ratio.locator("input").fill("2")
    expect(ratio.locator(".ig-verdict")).to_be_empty()
    give(page, "4-rate-ratio.ratio", f"{key.right[0][0]:.3f}".replace(".", ","))
    expect(ratio.get_by_role("status")).to_contain_text("Which do you mean?")
    ratio.get_by_role("button", name=f"{key.right[0][0]:.3f}").press("Enter")
    expect(ratio.get_by_role("status")).to_have_text("✓ Right.")
    expect(ratio.locator("input")).to_be_focused()
    extra = give(page, "4-rate-ratio.extra", MARKUP)

    claims = page.locator(selector("4-mentors.claims"))
    for letter in key_of("4-mentors.claims").right[0]:
        claims.locator(f"[value={letter}]").press("Space")
    page.keyboard.press("Enter")
    written = page.locator(selector("4-write-it-up.written"))
    written.get_by_role("button").click()
    expect(written.locator(".ig-rubric")).to_be_hidden()
    written.locator("textarea").fill(MARKUP)
    written.get_by_role("button").click()
    written.get_by_role("checkbox").first.check()
    page.locator(selector("4-doubling.step_for")).get_by_role("checkbox").check()
    page.locator(".ig-quick label:has(+ div .ig-right)").first.click()
    assert not [address for address in requests if "/_static/" not in address]

    page.reload()
    expect(ratio.get_by_role("status")).to_have_text("✓ Right.")
    expect(claims.get_by_role("status")).to_contain_text("✓ Right.")
    expect(extra.get_by_role("status")).to_contain_text(f"“{MARKUP}” is not a number")
    expect(written.locator("textarea")).to_have_value(MARKUP)
    expect(written.get_by_role("checkbox").first).to_be_checked()
    expect(page.locator(".ig-question img")).to_have_count(0)
    expect(page.locator(".ig-progress")).to_contain_text("5 of ")

    open_as_served(page, site / OTHER)
    expect(page.locator(SCORE)).to_contain_text("5/")
    quiet = give(page, "1-quiet-week.no_hunts", 7)
    page.once("dialog", lambda dialog: dialog.dismiss())
    page.get_by_role("button", name="Clear this chapter").click()
    expect(quiet.locator("input")).to_have_value("7")
    page.on("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Clear this chapter").click()
    expect(quiet.locator("input")).to_have_value("")
    expect(page.locator(SCORE)).to_contain_text("5/")
    page.get_by_role("button", name="Clear every chapter").click()
    expect(page.locator(".ig-score")).to_have_count(0)
    assert "islands-glm answers" not in page.evaluate("Object.keys(localStorage).join()")


@pytest.mark.exhaustive
def test_new_numbers_change_the_story_the_key_and_the_solution_on_a_phone(new_page, site):
    first, second, *_ = number_sets(make_version(find("4-summary-table")))
    page = new_page(viewport=PHONE, has_touch=True, color_scheme="dark")
    open_as_served(page, site / CHAPTER)
    exercise = page.locator("#exercise-4-summary-table")
    solution = page.locator("#exercise-4-summary-table + details")
    solution.locator("> summary").tap()
    exercise.get_by_role("button", name="New numbers").tap()
    expect(solution).not_to_have_attribute("open", "")
    expect(exercise).to_contain_text(f"coef = {second.data['coef']}", use_inner_text=True)
    expect(exercise).not_to_contain_text(f"coef = {first.data['coef']}", use_inner_text=True)
    old, new = first.keys["interval"], second.keys["interval"]
    form = give(page, "4-summary-table.interval", *old.right[0])
    expect(form.get_by_role("status")).to_contain_text("✗")
    give(page, "4-summary-table.interval", *new.right[0])
    page.reload()
    expect(form.get_by_role("status")).to_have_text("✓ Right.")
    solution.locator("> summary").tap()
    expect(solution).to_contain_text(new.show(new.right[0]), use_inner_text=True)
    expect(solution).not_to_contain_text(old.show(old.right[0]), use_inner_text=True)


@pytest.mark.exhaustive
@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_verdicts_and_progress_are_accessible(new_page, site, scheme):
    page = new_page(color_scheme=scheme)
    open_page(page, site / CHAPTER)
    give(page, "4-rate-ratio.ratio", "1,234")
    give(page, "4-rate-ratio.change", 0)
    give(page, "4-rate-ratio.extra", *key_of("4-rate-ratio.extra").right[0])
    written = page.locator(selector("4-write-it-up.written"))
    written.locator("textarea").fill("It rose.")
    written.get_by_role("button").press("Enter")
    parts = {"include": [[".ig-question"], [".ig-progress"], [".ig-again"], ["nav.bd-links"]]}
    assert Axe().run(page, context=parts).response["violations"] == []


@pytest.mark.parametrize(
    "blocking",
    [
        "Object.defineProperty(window, 'localStorage', {get() { throw Error('blocked') }})",
        pytest.param(
            "Storage.prototype.setItem = () => { throw Error('full') }",
            marks=pytest.mark.exhaustive,
        ),
    ],
    ids=["blocked", "full"],
)
def test_the_page_works_without_storage(browser, site, blocking):
    with browser.new_context() as context:
        page, errors = context.new_page(), []
        page.on("pageerror", lambda error: errors.append(error.stack))
        page.add_init_script(blocking)
        open_page(page, site / CHAPTER)
        form = give(page, "4-rate-ratio.ratio", *key_of("4-rate-ratio.ratio").right[0])
        expect(form.get_by_role("status")).to_have_text("✓ Right.")
        expect(page.locator(".ig-progress")).to_contain_text("not storing your answers")
        expect(page.locator("nav.bd-links .ig-score")).to_contain_text("1/")
        page.on("dialog", lambda dialog: dialog.accept())
        page.get_by_role("button", name="Clear this chapter").click()
        expect(form.locator("input")).to_have_value("")
    # The theme's own scripts do not guard their use of storage.
    assert not [error for error in errors if "/_static/book/" in error]


@pytest.mark.exhaustive
def test_a_click_downloads_the_data(page, site):
    open_page(page, site / CHAPTER)
    with page.expect_download() as started:
        page.locator("#exercise-4-rate-ratio").get_by_role("link", name="island.csv").click()
    table = pd.read_csv(started.value.path())
    pd.testing.assert_frame_equal(table, ig.exercise_data("4-rate-ratio", "island"))


def test_other_browsers_mark_and_remember(driver, site):
    from other_browsers import touch, wait_until
    from selenium.webdriver import Keys

    def part(question, inner):
        return driver.find_element("css selector", f"{selector(question)} {inner}")

    def expect_right(question):
        verdict = part(question, ".ig-verdict")
        wait_until(driver, "arguments[0].textContent.startsWith('✓ Right.')", verdict)

    driver.get((site / CHAPTER).as_uri())
    (change,) = key_of("4-rate-ratio.change").right[0]
    typed = f"{change:.1f}".replace(".", ",").replace("-", "−")
    part("4-rate-ratio.change", "input").send_keys(typed, Keys.ENTER)
    expect_right("4-rate-ratio.change")
    (letter,) = key_of("4-few-events.why").right[0]
    touch(driver, part("4-few-events.why", f"[value={letter}]"))
    touch(driver, part("4-few-events.why", "button"))
    expect_right("4-few-events.why")
    driver.refresh()
    expect_right("4-rate-ratio.change")
    expect_right("4-few-events.why")
    wait_until(driver, "document.querySelector('.ig-score').textContent.startsWith('2/')")
    driver.execute_script("localStorage.clear()")
