"""A browser whose pages fail their test on a script error or a request to the outside."""

import os
import re
from contextlib import ExitStack

import pytest
from chromium import launch_chromium
from playwright.sync_api import sync_playwright

OUTSIDE = re.compile(r"^(https?|wss?)://(?!(127\.0\.0\.1|localhost)[:/])")


def go_without(error):
    (pytest.fail if os.environ.get("CI") else pytest.skip)(str(error))


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        try:
            chromium = launch_chromium(playwright)
        except FileNotFoundError as error:
            go_without(error)
        yield chromium
        chromium.close()


@pytest.fixture(
    scope="session",
    params=[pytest.param(name, marks=pytest.mark.exhaustive) for name in ("firefox", "webkit")],
)
def driver(request):
    """Selenium's driver for Firefox, then for WebKit, in a window as narrow as each allows."""
    import other_browsers  # only these tests need Selenium

    with ExitStack() as stack:
        try:
            driver = stack.enter_context(getattr(other_browsers, request.param)())
        except FileNotFoundError as error:
            go_without(error)
        driver.set_window_size(375, 800)
        yield driver


@pytest.fixture
def new_page(browser):
    """Open pages with options of Playwright's `new_context`, such as `has_touch=True`."""
    faults, contexts = [], []

    def refuse(route):
        faults.append(f"outside request: {route.request.url}")
        route.abort()

    def open_with(**options):
        context = browser.new_context(**options)
        contexts.append(context)
        context.route(OUTSIDE, refuse)
        context.on("weberror", lambda failure: faults.append(f"script error: {failure.error}"))
        return context.new_page()

    yield open_with
    for context in contexts:
        context.close()
    assert not faults


@pytest.fixture
def page(new_page):
    return new_page()
