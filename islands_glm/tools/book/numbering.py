"""Give each chapter, and so its exercises, its own number wherever `_toc.yml` puts it."""

from pathlib import Path

from docutils import nodes
from sphinx.application import Sphinx
from sphinx_exercise.nodes import exercise_enumerable_node
from sphinx_external_toc.collectors import TocTreeCollectorWithStyles

from islands_glm.tools.book.contents import number_of


def _number_page(app: Sphinx, tree: nodes.document) -> None:
    env, name = app.env, app.env.docname
    if not (number := number_of(Path(name))):
        return
    title, *headings = env.tocs[name].findall(nodes.reference)
    env.titles[name]["secnumber"] = title["secnumber"] = [number]
    env.toc_secnumbers[name] = {"": (number,)} | {link["anchorname"]: () for link in headings}
    exercises = enumerate(tree.findall(exercise_enumerable_node), start=1)
    env.toc_fignumbers[name] = {"exercise": {e["ids"][0]: (number, i) for i, e in exercises}}


def setup(app: Sphinx) -> dict[str, bool]:
    """Number each page as it is read, in place of Sphinx's count through the contents."""
    # Sphinx has no setting for this. Jupyter Book replaces the first of these methods too.
    for counting in ("assign_section_numbers", "assign_figure_numbers"):
        setattr(TocTreeCollectorWithStyles, counting, lambda *_: [])
    app.connect("doctree-read", _number_page, priority=600)  # once Sphinx has the page's headings
    return {"parallel_read_safe": False, "parallel_write_safe": True}
