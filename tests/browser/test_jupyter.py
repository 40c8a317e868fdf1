"""Live figures in a real JupyterLab and a real Jupyter Notebook."""

import nbclient
import nbformat
import numpy as np
import pytest
import real_jupyter
from live_probe import FAULTS, marks_of
from numpy.testing import assert_allclose
from playwright.sync_api import expect
from real_jupyter import PATIENCE_MS
from sweeps import sweep

from islands_glm.tools.book.plain import BOXES, plain_markdown

SET_THEME = "theme => void jupyterapp.commands.execute('apputils:change-theme', {theme})"
CELLS = [
    "import numpy as np, islands_glm as ig\n"
    "x = np.linspace(-2, 2, 50)\n"
    "figure = ig.live(lambda b0, b1: np.exp(b0 + b1 * x), x=x, b0=(0, 2, 0.25), b1=[0.5, 1.5])\n"
    "figure",
    "figure.values",
    "figure.values = {'b0': 0.25}",
]


@pytest.fixture(scope="module")
def jupyter(browser, tmp_path_factory):
    with real_jupyter.running(tmp_path_factory.mktemp("jupyter")) as server:
        yield server


@pytest.fixture
def page(browser):
    """Fails on the renderer's errors only: Jupyter Notebook throws one of its own as it starts."""
    with browser.new_context() as context:
        stacks = []
        context.on("weberror", lambda failure: stacks.append(failure.error.stack))
        yield context.new_page()
        assert [stack for stack in stacks if "blob:" in stack] == []


@pytest.mark.parametrize("interface", sweep(["lab/tree", "notebooks"], quick=lambda i: "lab" in i))
def test_keys_move_the_figure_and_python_reads_and_sets_its_values(page, jupyter, interface):
    jupyter.open(page, f"{interface[:3]}.ipynb", CELLS, interface)
    element = jupyter.run(page, 0).locator(".ig-live:has(.ig-controls)")
    intercept, slope = (element.get_by_role("slider", name=name) for name in ("b0", "b1"))
    intercept.press("ArrowRight", timeout=PATIENCE_MS)
    page.keyboard.press("ArrowUp")  # Jupyter's own key for "the cell above"
    slope.press("ArrowRight")
    assert_allclose(marks_of(element)[0][0]["y"], np.exp(1.5 + 1.5 * np.linspace(-2, 2, 50)))
    assert element.evaluate(FAULTS) == []

    for _ in range(50):  # the move reaches the kernel a moment after it is drawn
        printed = jupyter.run(page, 1).inner_text()
        if "{'b0': 1.5, 'b1': 1.5}" in printed:
            break
        page.wait_for_timeout(200)
    assert "{'b0': 1.5, 'b1': 1.5}" in printed
    jupyter.run(page, 2)
    expect(intercept).to_have_value("0.25", timeout=PATIENCE_MS)
    expect(slope).to_have_value("1")


@pytest.mark.parametrize("interface", ["lab/tree", "notebooks"])
@pytest.mark.exhaustive
def test_a_reopened_notebook_shows_the_still_picture_until_it_is_run(page, jupyter, interface):
    name = f"reopened-{interface[:3]}.ipynb"
    slider = "import ipywidgets\nipywidgets.IntSlider()"
    jupyter.open(page, name, [CELLS[0], slider], interface)
    notebook = page.locator(".jp-Notebook")
    still, controls = notebook.locator(".ig-still"), notebook.locator(".ig-controls")

    def run_all():
        jupyter.run(page, 0)
        jupyter.run(page, 1)
        expect(notebook.get_by_role("slider")).to_have_count(3, timeout=PATIENCE_MS)
        expect(controls).to_be_visible()
        expect(still).to_have_count(1)
        expect(still).to_be_hidden()

    run_all()
    page.evaluate(
        """async () => {
            const { context } = jupyterapp.shell.currentWidget;
            await context.save();
            await context.sessionContext.shutdown();
        }"""
    )
    jupyter.reopen(page, name, interface)
    # Wait until Jupyter has given up on both widgets.
    expect(notebook.get_by_text("model not found")).to_have_count(2, timeout=PATIENCE_MS)
    assert "model not found" not in notebook.inner_text()
    expect(still.locator("img")).to_be_visible()
    expect(still).to_contain_text("run this cell and all the cells above it")
    lost = notebook.get_by_text("model not found").last
    assert "run this cell" in lost.evaluate("lost => getComputedStyle(lost, '::before').content")
    run_all()


@pytest.mark.exhaustive
def test_an_untrusted_notebook_shows_the_still_picture(page, jupyter):
    saved = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(CELLS[0])])
    nbclient.execute(saved, store_widget_state=False)
    jupyter.open(page, "untrusted.ipynb", saved)
    area = page.locator(".jp-OutputArea")
    expect(area).to_contain_text("still picture", timeout=PATIENCE_MS)
    assert area.locator("img").evaluate("picture => picture.naturalWidth") > 500
    assert area.inner_text().strip().startswith("This is a still picture")
    assert "IslandsLive" not in area.inner_text()


@pytest.mark.exhaustive
def test_a_downloaded_chapter_runs_and_reads_cleanly(page, jupyter, site):
    chapter = nbformat.read(site / "notebooks" / "03-likelihood.ipynb", as_version=4)
    jupyter.open(page, "chapter.ipynb", chapter)
    page.evaluate("async () => { await jupyterapp.commands.execute('notebook:run-all-cells'); }")
    notebook = page.locator(".jp-Notebook")
    expect(notebook.locator(".ig-controls")).to_have_count(4, timeout=PATIENCE_MS)
    expect(notebook.locator(".jp-OutputArea-output", has_text="Traceback")).to_have_count(0)
    prose = " ".join(notebook.locator(".jp-RenderedMarkdown").all_text_contents())
    assert "Make a guess" in prose
    assert [raw for raw in ("```", "{eval}", "{term}", ":class:") if raw in prose] == []

    interact = notebook.locator(".widget-interact")
    expect(interact).to_contain_text("standard error", timeout=PATIENCE_MS)
    before = interact.locator(".widget-output").inner_text()
    interact.get_by_role("slider").first.press("ArrowRight")
    expect(interact.locator(".widget-output")).not_to_have_text(before, timeout=PATIENCE_MS)


@pytest.mark.exhaustive
def test_boxes_can_be_read_in_either_theme(page, jupyter):
    boxes = [f":::{{admonition}} Title\n:class: {kind}\nSome words.\n:::" for kind in BOXES]
    cell = nbformat.v4.new_markdown_cell(plain_markdown("\n\n".join(boxes)))
    jupyter.open(page, "dark.ipynb", nbformat.v4.new_notebook(cells=[cell]))
    for theme in ("Dark", "Light"):
        page.evaluate(SET_THEME, f"JupyterLab {theme}")
        expect(page.locator(f"[data-jp-theme-name$={theme}]")).to_be_attached(timeout=PATIENCE_MS)
        expect(page.locator("#jupyterlab-splash")).to_have_count(0, timeout=PATIENCE_MS)
        box = page.locator(".jp-RenderedMarkdown > div").first
        expect(box).to_have_css("border-left-width", "4px")  # Jupyter has kept the style
        # The theme's own ink, on a tint that lets the theme's own paper through.
        ink = page.locator(".jp-RenderedMarkdown").evaluate("cell => getComputedStyle(cell).color")
        expect(box.locator("p").last).to_have_css("color", ink)
        expect(box).to_have_css("background-color", "rgba(0, 130, 200, 0.1)")
