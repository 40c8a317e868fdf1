"""Build one page by itself, for whoever is writing it."""

import shutil
from pathlib import Path

from nbformat import NotebookNode

from islands_glm.tools.book.execution import execute
from islands_glm.tools.book.kernel import TERMINAL_COLOUR
from islands_glm.tools.book.site import build_site


def preview_page(book: Path, page: Path, out: Path) -> None:
    """Write the page as HTML and as plain text under `out`. Its links are not checked."""
    work = out.resolve() / "preview"
    source = work / "source" / "chapters" / page.name
    source.parent.mkdir(parents=True, exist_ok=True)
    shutil.copy(page, source)
    for name in ("_config.yml", "references.bib"):
        shutil.copy(book / name, work / "source")
    (work / "source" / "_toc.yml").write_text(f"format: jb-book\nroot: chapters/{page.stem}\n")

    text = work / f"{page.stem}.txt"
    cells = execute([source], work)[source].cells
    text.write_text("\n\n".join(map(_as_text, cells)), "utf-8")
    print(f"Text: {text}")
    site = build_site(work / "source", work, suppress_warnings=["myst.xref_missing"])
    print(f"Page: {site / 'chapters' / page.stem}.html")
    for deck in site.glob(f"slides/{page.stem}.html"):
        print(f"Slides: {deck}")


def _as_text(cell: NotebookNode) -> str:
    if cell.cell_type != "code":
        return cell.source
    shown = [
        output.get("text") or output.get("evalue") or output.get("data", {}).get("text/plain", "")
        for output in cell.outputs
    ]
    return TERMINAL_COLOUR.sub("", "\n".join([f"```python\n{cell.source}\n```", *shown]))
