"""Run one page's code in a fresh kernel, and refuse any error or warning."""

import os
import re
import sys
from base64 import b64decode, b64encode
from io import BytesIO
from tempfile import TemporaryDirectory

from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError
from nbclient.output_widget import OutputWidget
from nbformat import NotebookNode
from nbformat.v4 import new_notebook
from PIL import Image

SECONDS_PER_CELL = 600
WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"
TERMINAL_COLOUR = re.compile(r"\x1b\[[\d;]*m")


class PageError(ValueError):
    """A page's code raised an error or printed a warning."""


class ListeningOutput(OutputWidget):
    """Collects what a widget shows, and tells the kernel nothing.

    nbclient would answer on the socket where it awaits the cell's reply. It can then miss that
    reply, and wait out SECONDS_PER_CELL.
    """

    def sync_state(self) -> None:
        pass


def kernel_environment(scratch: str) -> dict[str, str]:
    """Return settings under which a page gives the same outputs for everyone."""
    return {
        "IPYTHONDIR": scratch,  # leaves out the user's own start-up files
        "MPLBACKEND": "module://matplotlib_inline.backend_inline",
        "PYTHONHASHSEED": "0",
        "OMP_NUM_THREADS": "1",  # pages already run side by side
        "OPENBLAS_NUM_THREADS": "1",
    }


def run_code(code: list[NotebookNode], name: str) -> list[NotebookNode]:
    """Run the cells in an empty folder, with this interpreter, and return them with outputs."""
    notebook = new_notebook(cells=code)
    # With no folders to search, "python3" can only mean the running interpreter.
    manager = AsyncKernelManager(
        kernel_name="python3", kernel_spec_manager=KernelSpecManager(kernel_dirs=[])
    )
    client = NotebookClient(
        notebook,
        km=manager,
        timeout=SECONDS_PER_CELL,
        record_timing=False,
        iopub_timeout=60,
        raise_on_iopub_timeout=True,  # or a busy machine would silently lose outputs
        coalesce_streams=True,
        # Plots at twice the resolution stay sharp on a phone and on a slide.
        extra_arguments=["--IPKernelApp.log_level=ERROR", "--InlineBackend.figure_formats=retina"],
    )
    client.widget_registry["@jupyter-widgets/output"]["OutputModel"] = ListeningOutput
    with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        if sys.platform != "win32":  # Another program can take a port before the kernel does.
            manager.transport, manager.ip = "ipc", f"{scratch}/.kernel"
        environment = os.environ | kernel_environment(scratch)
        try:
            client.execute(cwd=scratch, env=environment, cleanup_kc=True)
        except (CellExecutionError, CellTimeoutError, DeadKernelError) as error:
            raise PageError(f"{name}: {TERMINAL_COLOUR.sub('', str(error))}") from None

    for cell in notebook.cells:
        _refuse_warnings(cell.outputs, f"{name}: this cell\n\n{cell.source}\n\n")
        raised = any(output.output_type == "error" for output in cell.outputs)
        if "raises-exception" in cell.metadata.tags and not raised:
            raise PageError(f"{name}: tagged raises-exception, but it ran:\n\n{cell.source}")
        cell.outputs = [output for output in cell.outputs if _keep_without_kernel(output)]
        for output in cell.outputs:
            if "image/png" in output.get("data", {}):
                output.data["image/png"] = shrink_png(output.data["image/png"])
    # `interact` catches its function's errors and shows them inside the widget.
    for widget in client.comm_objects.values():
        _refuse_warnings(widget.outputs, f"{name}: a widget ")
        for output in widget.outputs:
            if output["output_type"] == "error":
                raise PageError(f"{name}: a widget raised {output['ename']}: {output['evalue']}")
    return notebook.cells


def shrink_png(encoded: str) -> str:
    """Reduce a plot to 256 colours on white, which looks the same at under half the size."""
    plot = Image.open(BytesIO(b64decode(encoded))).convert("RGBA")
    on_white = Image.alpha_composite(Image.new("RGBA", plot.size, "white"), plot).convert("RGB")
    small = BytesIO()
    # An octree averages the pixels that it merges, so a wide pale band keeps its colour.
    on_white.quantize(256, method=Image.Quantize.FASTOCTREE).save(small, "png", optimize=True)
    return b64encode(small.getvalue()).decode()


def _refuse_warnings(outputs: list[NotebookNode], culprit: str) -> None:
    for output in outputs:
        if output.get("name") == "stderr":
            raise PageError(f"{culprit}printed a warning:\n\n{output['text']}")


def _keep_without_kernel(output: NotebookNode) -> bool:
    """Drop an output's widget view, and say whether something worth showing is left."""
    bundle = output.get("data", {})
    return bundle.pop(WIDGET_VIEW, None) is None or "text/html" in bundle
