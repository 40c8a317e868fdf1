"""Give each chapter, and so its exercises, its own number wherever `_toc.yml` puts it."""

from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx_external_toc.collectors import TocTreeCollectorWithStyles

from islands_glm.tools.book.contents import number_of


def _assign_numbers(_: Any, env: Any) -> list[str]:
    """Number the chapters' titles, and name the pages that must be written again for it."""
    before, env.toc_secnumbers = env.toc_secnumbers, {}
    for name, toc in env.tocs.items():
        if number := number_of(Path(name)):
            env.toc_secnumbers[name] = {"": (number,)}
            env.titles[name]["secnumber"] = toc.next_node(nodes.reference)["secnumber"] = [number]
    return [name for name in env.toc_secnumbers if name not in before]


def setup(app: Sphinx) -> dict[str, bool]:
    """Replace the method that counts pages, as Jupyter Book does: Sphinx has no event for it."""
    TocTreeCollectorWithStyles.assign_section_numbers = _assign_numbers  # type: ignore[method-assign]
    return {"parallel_read_safe": True, "parallel_write_safe": True}
