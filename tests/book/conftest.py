"""A book of two small pages, with its own copy of the package and data to change."""

import os
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest

from islands_glm import paths

PAGES = {
    "index.md": "# Title\n\nSee [the first page](chapters/first.md#deaths).\n",
    "chapters/first.md": """\
# First

## Deaths

```{code-cell} ipython3
import islands_glm as ig
deaths = ig.load("prussian")["y"].sum()
```

There were {eval}`deaths` deaths, drawn in {eval}`ig.COLOURS["model"]`.
""",
    "chapters/second.md": """\
# Second

```{code-cell} ipython3
:tags: [remove-input]
answer = 6 * 7
```

```{admonition} Guess
:class: guess
It is {eval}`answer`, unlike [the first](first.md).
```

$$a<b$$
""",
    "_toc.yml": """\
format: jb-book
root: index
parts:
  - chapters:
      - file: chapters/first
      - file: chapters/second
""",
}


@dataclass
class SmallBook:
    root: Path

    def run(self, *arguments, program=("-m", "islands_glm"), **settings):
        """Run a command in the book's folder, with its messages in one stream."""
        environment = os.environ | {"PYTHONPATH": str(self.root), "ISLANDS_GLM_REPOSITORY": ""}
        return subprocess.run(
            [sys.executable, *program, *map(str, arguments)],
            cwd=self.root,
            env=environment | settings,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )

    def build(self, *arguments, **settings):
        result = self.run("build", *arguments, **settings)
        assert result.returncode == 0, result.stdout
        return result.stdout

    def edit(self, name, old, new):
        text = (self.root / name).read_text("utf-8")
        assert old in text
        (self.root / name).write_text(text.replace(old, new), "utf-8")

    def built(self, name):
        return (self.root / "_build" / "html" / name).read_text("utf-8")


@pytest.fixture
def book(tmp_path):
    root = tmp_path / "a book"
    shutil.copytree(paths.PACKAGE, root / "islands_glm")
    shutil.copytree(paths.DATA, root / "data")
    shutil.copy(paths.BOOK / "_config.yml", root)
    shutil.copy(paths.REFERENCES, root)
    (root / "chapters").mkdir()
    for name, text in PAGES.items():
        (root / name).write_text(text, "utf-8")
    small = SmallBook(root)
    config = (root / "_config.yml").read_text("utf-8")
    # A fork may have filled in its own addresses.
    small.edit("_config.yml", config[config.index("repository:") : config.index("execute:")], "")
    return small
