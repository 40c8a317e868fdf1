"""Finding Chromium, and weighing a page in it, for tests and benchmarks."""

import gzip
import os
import shutil
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

HOW_TO_GET_ONE = (
    "No Chromium found. Run `.venv/bin/playwright install chromium`, or put chromium on PATH, "
    "or set ISLANDS_GLM_CHROMIUM to a Chrome or Chromium program."
)


def launch_chromium(playwright):
    """Start the Chromium that the setting names, or the one on PATH, or Playwright's own."""
    names = ["chromium", "google-chrome", playwright.chromium.executable_path]
    if chosen := os.environ.get("ISLANDS_GLM_CHROMIUM"):
        names = [chosen]
    program = next(filter(None, map(shutil.which, names)), None)
    if program is None:
        raise FileNotFoundError(HOW_TO_GET_ONE)
    return playwright.chromium.launch(executable_path=program)


def open_page(page, file):
    """Open a built page from disk, wait for its fonts, and return every file that it loaded."""
    addresses = set()
    page.on("request", lambda request: addresses.add(urlsplit(request.url)))
    page.goto(file.as_uri())
    page.evaluate("document.fonts.ready.then(() => new Promise(requestAnimationFrame))")
    return {Path(url2pathname(address.path)) for address in addresses if address.scheme == "file"}


def open_as_served(page, file):
    """Open a page at a web address, for a test of what it stores.

    From disk, Chromium now and then gives a reloaded page an empty localStorage.
    """

    def serve(route):
        asked = Path(url2pathname(urlsplit(route.request.url).path))
        route.fulfill(path=asked) if asked.is_file() else route.fulfill(status=404)

    page.route("http://localhost/**", serve)
    page.goto(file.as_uri().replace("file://", "http://localhost"))


def gzipped_kilobytes(files):
    return sum(len(gzip.compress(file.read_bytes(), 6)) for file in files) / 1000
