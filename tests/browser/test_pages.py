"""Every built page in a real browser, and the menus, search and folds around them."""

from threading import Thread

import pytest
from axe_playwright_python.sync_playwright import Axe
from chromium import gzipped_kilobytes, open_page
from playwright.sync_api import expect
from sweeps import sweep

from islands_glm import paths
from islands_glm.tools.book.contents import list_pages
from islands_glm.tools.book.server import open_server

PAGES = [
    *(
        source.relative_to(paths.BOOK).with_suffix(".html").as_posix()
        for source in list_pages(paths.BOOK)
    ),
    "search.html",
]
CHAPTER = "chapters/03-likelihood.html"
PHONE = {"width": 375, "height": 740}
DESKTOP = {"width": 1366, "height": 900}
MOST_KILOBYTES = 600

BLOCK_STORAGE = """for (const name of ["localStorage", "sessionStorage"]) {
    Object.defineProperty(window, name, { get() { throw new DOMException("", "SecurityError"); } });
}"""
# Unfolded code fades in, and while it does its contrast is low.
UNFOLD = """() => {
    document.querySelectorAll("article details").forEach(fold => fold.open = true);
    document.getAnimations().forEach(animation => animation.finish());
}"""
# KaTeX shows what it cannot parse, and any command it does not know, in this red.
BAD_MATHS = ".math:not(:has(math)), .katex-error, .katex [mathcolor='#cc0000']"
RAW_TEX = r"""() => {
    const text = document.querySelector("main").cloneNode(true);
    text.querySelectorAll(".math, pre, code, script, style").forEach(part => part.remove());
    return text.textContent.match(/\$\$.{0,30}|\$[^\s\d].{0,30}|\\[a-z]{2,}.{0,30}/g);
}"""


def serious_violations(page):
    report = Axe().run(page).response
    return [
        f"{violation['id']}: {node['html'][:200]}"
        for violation in report["violations"]
        if violation["impact"] in ("serious", "critical")
        for node in violation["nodes"]
    ]


@pytest.mark.parametrize("name", sweep(PAGES, quick=lambda name: name in (CHAPTER, "index.html")))
def test_a_page_is_light_shows_its_maths_and_fits_a_phone(new_page, site, name):
    page = new_page(viewport=PHONE)
    assert gzipped_kilobytes(open_page(page, site / name)) <= MOST_KILOBYTES
    page.evaluate(UNFOLD)
    assert page.locator(BAD_MATHS).all_text_contents() == []
    assert page.evaluate(RAW_TEX) is None
    # The theme's column would scroll or clip what is too wide, so measure the article too.
    for part in ("html", ".bd-article-container"):
        assert page.locator(part).evaluate("part => part.scrollWidth - part.clientWidth") <= 1


@pytest.mark.parametrize("name", sweep(PAGES, quick=lambda name: name == CHAPTER))
@pytest.mark.parametrize(
    ("scheme", "screen"),
    [
        pytest.param("light", DESKTOP, id="light desktop"),
        pytest.param("dark", PHONE, id="dark phone", marks=pytest.mark.exhaustive),
    ],
)
def test_a_page_is_accessible(new_page, site, name, scheme, screen):
    page = new_page(viewport=screen, color_scheme=scheme)
    assert gzipped_kilobytes(open_page(page, site / name)) <= MOST_KILOBYTES
    expect(page.locator("html")).to_have_attribute("data-theme", scheme)
    page.evaluate(UNFOLD)
    assert serious_violations(page) == []


@pytest.mark.exhaustive
@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_slides_are_accessible(new_page, site, scheme):
    page = new_page(viewport=DESKTOP, color_scheme=scheme)
    open_page(page, site / CHAPTER.replace("chapters", "slides"))
    for _ in range(7):
        assert serious_violations(page) == []
        page.keyboard.press("ArrowRight")


def tab_to(page, target):
    for _ in range(300):
        page.keyboard.press("Tab")
        if target.evaluate("element => element === document.activeElement"):
            return
    pytest.fail(f"Tab never reaches {target}")


def test_the_phone_menu_works_by_keyboard(new_page, site):
    page = new_page(viewport=PHONE)
    open_page(page, site / "index.html")
    button = page.get_by_role("button", name="Chapters")
    link = page.locator(f"dialog a[href='{CHAPTER}']")
    tab_to(page, button)
    page.keyboard.press("Enter")
    expect(link).to_be_in_viewport()
    assert serious_violations(page) == []
    page.keyboard.press("Escape")
    expect(button).to_be_focused()
    page.keyboard.press("Enter")
    tab_to(page, link)
    page.keyboard.press("Enter")
    page.wait_for_url(f"**/{CHAPTER}")


def test_the_headers_buttons_show_the_keyboards_focus(new_page, site):
    page = new_page(viewport=PHONE)
    open_page(page, site / CHAPTER)
    buttons = page.locator(".bd-header-article button:visible").all()
    assert buttons
    for button in buttons:
        tab_to(page, button)
        expect(button).to_have_css("outline-style", "solid")
        expect(button).to_have_css("outline-width", "3px")


def test_the_menu_and_the_theme_work_where_storage_is_blocked(new_page, site):
    page = new_page(viewport=PHONE, color_scheme="dark")
    page.add_init_script(BLOCK_STORAGE)
    open_page(page, site / "index.html")
    expect(page.locator("html")).to_have_attribute("data-theme", "dark")
    page.get_by_role("button", name="Chapters").click()
    expect(page.locator(f"dialog a[href='{CHAPTER}']")).to_be_in_viewport()


def test_a_fold_opens_by_keyboard(page, site):
    open_page(page, site / CHAPTER)
    fold = page.locator("details.dropdown").first
    expect(fold.locator("> summary + *")).to_be_hidden()
    tab_to(page, fold.locator("> summary"))
    page.keyboard.press("Enter")
    expect(fold.locator("> summary + *")).to_be_visible()


def test_search_finds_a_glossary_term_under_a_sub_path(page, site):
    with open_server(site.parent, 0) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        missing = []
        page.on("response", lambda reply: reply.ok or missing.append(reply.url))
        page.goto(f"http://127.0.0.1:{server.server_port}/{site.name}/{CHAPTER}")
        page.get_by_role("button", name="Search").first.click()
        page.keyboard.type("overdispersion")
        page.keyboard.press("Enter")
        page.wait_for_url("**/search.html?*")
        page.locator("#search-results a[href*='glossary.html#term-']").first.click()
        page.wait_for_url("**/glossary.html#term-*")
        expect(page.locator("dt:target")).to_contain_text("overdispersion", ignore_case=True)
        server.shutdown()
    assert not missing


def test_a_chapter_prints_with_its_figures_and_without_menus(new_page, site):
    page = new_page(color_scheme="dark", viewport={"width": 700, "height": 1000})
    open_page(page, site / CHAPTER)
    page.locator("details.solution > summary").first.click()
    page.emulate_media(media="print")
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    expect(page.locator("h1")).to_be_visible()
    expect(page.locator(".ig-live svg").first).to_be_visible()
    expect(page.locator("details[open]")).to_have_count(1)
    expect(page.locator("details.solution > summary + *").first).to_be_visible()
    expect(page.locator("nav:visible")).to_have_count(0)
    expect(page.locator("body")).to_have_css("background-color", "rgb(255, 255, 255)")


def test_a_chapter_reads_without_scripts(new_page, site):
    page = new_page(java_script_enabled=False)
    page.goto((site / CHAPTER).as_uri())
    expect(page.locator("a[download]").first).to_be_visible()
    page.locator("details.dropdown > summary").first.click()
    expect(page.locator("details.dropdown > summary + *").first).to_be_visible()
