"""A real Jupyter server on loopback, with settings of its own, for tests and benchmarks."""

import contextlib
import json
import os
import secrets
import subprocess
import sys
import time

import nbformat

PATIENCE_MS = 240_000


class Jupyter:
    def __init__(self, folder, address, token):
        self.folder, self.address, self.token = folder, address, token

    def open(self, page, name, notebook, interface="lab/tree"):
        """Save a notebook, or a list of code cells, and open it with its kernel ready."""
        if isinstance(notebook, list):
            notebook = nbformat.v4.new_notebook(cells=[*map(nbformat.v4.new_code_cell, notebook)])
        notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
        nbformat.write(notebook, self.folder / name)
        self.reopen(page, name, interface)

    def reopen(self, page, name, interface="lab/tree"):
        """Open a notebook as it was last saved, and wait for its kernel."""
        page.goto(f"{self.address}{interface}/{name}?token={self.token}&reset", timeout=PATIENCE_MS)
        page.wait_for_function(
            """name => {
                const context = window.jupyterapp?.shell.currentWidget?.context;
                return context?.path === name
                    && context.sessionContext.session?.kernel?.status === "idle";
            }""",
            arg=name,
            timeout=PATIENCE_MS,
        )

    def run(self, page, index):
        """Run one cell, wait for it, and return its output area."""
        page.evaluate(
            """async index => {
                jupyterapp.shell.currentWidget.content.activeCellIndex = index;
                await jupyterapp.commands.execute("notebook:run-cell");
            }""",
            index,
        )
        return page.locator(".jp-Notebook .jp-Cell").nth(index).locator(".jp-OutputArea").first


@contextlib.contextmanager
def running(home):
    folder, runtime = home / "notebooks", home / "runtime"
    folder.mkdir()
    settings = home / "config/lab/user-settings/@jupyterlab/apputils-extension"
    settings.mkdir(parents=True)
    no_news = {"fetchNews": "false", "checkForUpdates": False}
    (settings / "notification.jupyterlab-settings").write_text(json.dumps(no_news))
    token = secrets.token_hex()
    places = {"CONFIG": home / "config", "DATA": home / "data", "RUNTIME": runtime}
    options = [
        *("--no-browser", "--allow-root", "--ip=127.0.0.1", f"--ServerApp.root_dir={folder}"),
        f"--IdentityProvider.token={token}",
        "--LabApp.expose_app_in_browser=True",
        "--JupyterNotebookApp.expose_app_in_browser=True",
        "--LabApp.extension_manager=readonly",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    ]
    log = home / "server.log"
    with log.open("w") as output:
        server = subprocess.Popen(
            [sys.executable, "-m", "jupyterlab", *options],
            env=os.environ | {f"JUPYTER_{k}_DIR": str(path) for k, path in places.items()},
            stdout=output,
            stderr=output,
        )
    try:
        deadline = time.monotonic() + PATIENCE_MS / 1000
        while "is running at" not in log.read_text():
            assert server.poll() is None and time.monotonic() < deadline, log.read_text()
            time.sleep(0.2)
        (about,) = runtime.glob("jpserver-*.json")
        yield Jupyter(folder, json.loads(about.read_text())["url"], token)
    finally:
        server.terminate()
        server.wait()
