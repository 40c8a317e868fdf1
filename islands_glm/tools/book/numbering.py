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
            title, *headings = toc.findall(nodes.reference)
            unnumbered = dict.fromkeys(heading["anchorname"] for heading in headings)
            env.toc_secnumbers[name] = {"": (number,), **unnumbered}
            env.titles[name]["secnumber"] = title["secnumber"] = [number]
    return [name for name, numbers in env.toc_secnumbers.items() if numbers != before.get(name)]


def setup(app: Sphinx) -> dict[str, bool]:
    """Replace the method that counts pages, as Jupyter Book does: Sphinx has no event for it."""
    TocTreeCollectorWithStyles.assign_section_numbers = _assign_numbers  # type: ignore[method-assign]
    return {"parallel_read_safe": True, "parallel_write_safe": True}
