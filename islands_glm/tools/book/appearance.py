"""Changes to the stock theme: our own styles and templates, and folds that need no script."""

import re
from html import escape
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.config import Config

HERE = Path(__file__).parent
FIGURE_ASSET = re.compile(r"<style>\.ig-live .*?</style>|<script>/\* Built from .*?</script>", re.S)


class Fold(nodes.General, nodes.Element):
    """An admonition of class `dropdown`, written as <details>."""


class FoldTitle(nodes.General, nodes.TextElement):
    """Its title, written as <summary>."""


def _add_assets(app: Sphinx, config: Config) -> None:
    config.templates_path.insert(0, str(HERE / "templates"))
    config.html_static_path.append(str(HERE / "static"))
    config.html_logo = str(HERE / "static" / "logo.svg")
    config.html_favicon = str(HERE / "static" / "logo.svg")


def _adjust_page(app: Sphinx, tree: nodes.document, name: str) -> None:
    for box in list(tree.findall(nodes.Element)):
        if "dropdown" in box["classes"]:
            title, *body = box.children
            # A solution's own title is a link, which cannot sit inside a button.
            words = [nodes.Text("Solution")] if "solution" in box["classes"] else title.children
            box.replace_self(Fold("", FoldTitle("", "", *words), *body))
    # sphinxcontrib.katex writes displayed maths unescaped, so that y<k would open a tag.
    for maths in tree.findall(nodes.math_block):
        maths["latex"] = escape(maths.astext())


def share_figure_assets(html: str) -> str:
    """Every live figure brings the renderer and its styles, but a page needs them only once."""
    seen = set()

    def first_only(asset: re.Match[str]) -> str:
        repeated = asset[0] in seen
        seen.add(asset[0])
        return "" if repeated else asset[0]

    return FIGURE_ASSET.sub(first_only, html)


def _adjust_body(app: Sphinx, name: str, _: str, context: dict[str, Any], tree: Any) -> None:
    # Docutils gives each work a deprecated role, which screen readers do not count in a list.
    body = context.get("body", "").replace('role="doc-biblioentry"', 'role="listitem"')
    # MyST-NB's label would be read out in place of "Show the code".
    body = body.replace('<summary aria-label="Toggle hidden content">', "<summary>")
    context["body"] = share_figure_assets(body)


def _name_attributes(app: Sphinx, *details: Any) -> None:
    """Give an entry in the reference to each name in a docstring's "llf, aic, bic : float"."""
    lines, directive = details[-1], ".. attribute:: "
    lines[:] = "\n".join(
        line.replace(", ", "\n" + " " * len(directive)) if line.startswith(directive) else line
        for line in lines
    ).split("\n")


def _as_tag(tag: str, classes: str) -> tuple[Any, Any]:
    def visit(writer: Any, node: nodes.Element) -> None:
        writer.body.append(writer.starttag(node, tag, "", CLASS=classes))

    def depart(writer: Any, node: nodes.Element) -> None:
        writer.body.append(f"</{tag}>\n")

    return visit, depart


def setup(app: Sphinx) -> dict[str, bool]:
    """Register the styles, scripts and nodes."""
    app.connect("config-inited", _add_assets, priority=900)
    app.connect("doctree-resolved", _adjust_page)
    app.connect("html-page-context", _adjust_body)
    app.connect("autodoc-process-docstring", _name_attributes, priority=900)
    app.add_node(Fold, html=_as_tag("details", "admonition"))
    app.add_node(FoldTitle, html=_as_tag("summary", "admonition-title"))
    for sheet in ("frame.css", "icons.css", "article.css", "outputs.css"):
        app.add_css_file(f"book/{sheet}", priority=900)
    app.add_css_file("book/print.css", priority=900, media="print")
    app.add_js_file("book/page.js", loading_method="defer")
    return {"parallel_read_safe": True, "parallel_write_safe": True}
