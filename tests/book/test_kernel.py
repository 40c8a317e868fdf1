"""What a page's code may and may not do."""

import sys
from base64 import b64decode, b64encode
from io import BytesIO

import numpy as np
import pytest
from matplotlib.figure import Figure
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from PIL import Image

from islands_glm.tools.book.kernel import WIDGET_VIEW, PageError, run_code, shrink_png
from islands_glm.tools.book.pages import code_of, fill_in


def run(*cells):
    page = new_notebook(cells=list(cells))
    return fill_in(page, run_code(code_of(page), "page.md")).cells


@pytest.mark.parametrize(
    ("cell", "message"),
    [
        (new_code_cell("import warnings; warnings.warn('careful')"), "careful"),
        (new_code_cell("1", metadata={"tags": ["raises-exception"]}), "but it ran"),
        (new_code_cell("import ipywidgets; ipywidgets.interact(lambda k: 1 / k, k=0)"), "by zero"),
        (new_markdown_cell("{eval}`unknown`"), "unknown"),
    ],
)
def test_faults_stop_the_page(cell, message):
    with pytest.raises(PageError, match=rf"(?s)page\.md.*{message}"):
        run(cell)


def test_numbers_are_those_at_their_place_and_widget_views_are_dropped():
    _, before, _, after, slider, figure = run(
        new_code_cell("x = -0.5"),
        new_markdown_cell("{eval}`f'{x:.2f}'` and $b = {eval}`1e-7`$, not ``{eval}`x` ``"),
        new_code_cell("x = 2"),
        new_markdown_cell("{eval}`x\n+ 1`"),
        new_code_cell("import ipywidgets; ipywidgets.IntSlider()"),
        new_code_cell(f"display({{'{WIDGET_VIEW}': {{}}, 'text/html': 'twin'}}, raw=True)"),
    )
    assert before.source == "−0.50 and $b = 1e-07$, not ``{eval}`x` ``"
    assert after.source == "3"
    assert slider.outputs == []
    assert figure.outputs[0].data == {"text/html": "twin"}
    assert figure.execution_count == 4


def test_nothing_is_sent_to_a_widget_while_a_cell_runs():
    """Such a message can hide the cell's reply, and so stall a build."""
    *_, kept = run(
        new_code_cell("import ipywidgets; shown = ipywidgets.interactive(lambda k: print(k), k=1)"),
        new_code_cell("shown.update()"),
        new_code_cell("shown"),
        new_markdown_cell("{eval}`len(shown.out.outputs)`"),
    )
    assert kept.source == "0"


def test_a_shrunken_plot_is_smaller_and_its_pale_bands_keep_their_colours():
    figure, original = Figure(), BytesIO()
    ax, rng = figure.subplots(), np.random.default_rng(1)
    for level, colour in enumerate(["goldenrod", "slateblue", "seagreen"]):
        ax.axhspan(level, level + 1.5, color=colour, alpha=0.2)
        ax.scatter(*rng.uniform(0, 3, size=(2, 100)), color=colour, alpha=0.5)
    figure.savefig(original)
    small = b64decode(shrink_png(b64encode(original.getvalue()).decode()))
    before, after = (
        np.array(Image.open(f).convert("RGB"), int) for f in (original, BytesIO(small))
    )
    change = np.abs(before - after).max(axis=2)  # of 255
    assert len(small) < original.getbuffer().nbytes / 2
    assert np.quantile(change, 0.9) <= 3  # the bands and the background
    assert np.quantile(change, 0.999) < 16  # the points and their edges


@pytest.mark.skipif(sys.platform == "win32", reason="Windows kernels need ports")
def test_a_kernel_needs_no_port_that_another_program_could_take():
    source = "import ipykernel\nprint(ipykernel.get_connection_info(unpack=True)['transport'])"
    [cell] = run(new_code_cell(source))
    assert cell.outputs[0].text == "ipc\n"
