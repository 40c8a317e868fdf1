"""A student's cells as HTML that looks as it did in Jupyter, but can neither run nor fetch."""

import base64
import html
import re
from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING, Any

import nh3
from markupsafe import Markup

from .submissions import MOST_PRINTED, Cell, Output

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

LONGEST_FORMULA = 2000
LONGEST_MARKUP = 200_000
PICTURE = re.compile(r"data:image/(png|jpeg|gif|webp|svg\+xml);base64,[A-Za-z0-9+/=]+")
COLOUR_CODE = re.compile(r"\x1b\[[\d;]*[A-Za-z]")
MATHML = {
    *("math", "menclose", "mfrac", "mi", "mn", "mo", "mover", "mpadded", "mphantom", "mroot"),
    *("mrow", "mspace", "msqrt", "mstyle", "msub", "msubsup", "msup", "mtable", "mtd", "mtext"),
    *("mtr", "munder", "munderover"),
}
MATHML_ATTRIBUTES = {
    *("accent", "columnalign", "display", "displaystyle", "fence", "form", "linethickness"),
    *("lspace", "mathvariant", "movablelimits", "rspace", "stretchy", "width"),
}
# Nothing here can pose as a part of the marking page: no heading, class, style or form.
TAGS = {
    *("b", "blockquote", "br", "caption", "code", "div", "em", "hr", "i", "img", "li", "ol", "p"),
    *("pre", "small", "span", "strong", "sub", "sup", "table", "tbody", "td", "tfoot", "th"),
    *("thead", "tr", "u", "ul"),
}


def render_text(cell: Cell) -> Markup:
    """A text cell. Any HTML that the student typed is shown as text."""
    return Markup(_markdown(cell.source, cell.attachments))


def render_output(output: Output) -> Markup:
    """What a code cell showed."""
    kind, content = output
    if kind == "image/svg+xml":  # as a picture, its scripts and links are dead
        content = base64.b64encode(content.encode(errors="replace")).decode()
    if kind.startswith("image/"):
        return Markup(_picture(f"data:{kind};base64,{''.join(content.split())}", "A plot"))
    if kind in ("text/markdown", "text/latex"):
        return Markup(_markdown(content))
    if kind == "text/html" and len(content) <= LONGEST_MARKUP:
        cleaned = _html_cleaner().clean(content.encode(errors="replace").decode())
        if "data:image" not in cleaned and not re.sub(r"<[^>]*>", "", cleaned).strip():
            cleaned = "<p><em>[An interactive output: open the notebook to see it.]</em></p>"
        return Markup(f'<div class="scroll">{cleaned}</div>')
    return Markup(_plain(COLOUR_CODE.sub("", content)))


def _plain(text: str) -> str:
    rest = "\n[The rest is in the notebook.]" * (len(text) > MOST_PRINTED)
    return f'<pre class="printed">{html.escape(text[:MOST_PRINTED].rstrip())}{rest}</pre>'


def _markdown(source: str, attachments: Sequence[tuple[str, str]] = ()) -> str:
    pictures = {f"attachment:{name}": address for name, address in attachments}

    def set_aside(match: re.Match[str]) -> str:
        """Colab pastes a picture into the text, which would be slow to parse."""
        pictures[name := f"attachment:pasted-{len(pictures)}"] = match[0]
        return name

    source = PICTURE.sub(set_aside, source)
    if len(source) > MOST_PRINTED:
        return f'<p class="own">{html.escape(source)}</p>'
    return _parser().render(source, {"pictures": pictures})


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt
    from mdit_py_plugins.amsmath import amsmath_plugin
    from mdit_py_plugins.dollarmath import dollarmath_plugin

    parser = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"])
    parser.use(dollarmath_plugin, allow_labels=False, double_inline=True).use(amsmath_plugin)
    parser.disable(["link", "autolink"])
    rules = {
        "math_inline": lambda token, _: _maths(token.content, "inline"),
        "math_inline_double": lambda token, _: _maths(token.content, "block"),
        "math_block": lambda token, _: _maths(token.content, "block"),
        "amsmath": lambda token, _: _maths(token.content, "block"),
        "heading_open": lambda *_: "<p><strong>",
        "heading_close": lambda *_: "</strong></p>",
        "image": _attached_picture,
    }
    for name, rule in rules.items():
        parser.add_render_rule(name, lambda _, tokens, i, __, env, rule=rule: rule(tokens[i], env))
    return parser


def _attached_picture(token: "Token", env: dict[str, Any]) -> str:
    address = _parser().normalizeLinkText(str(token.attrs["src"]))
    return _picture(env["pictures"].get(address, address), token.content or "A picture")


def _picture(address: str, description: str) -> str:
    if not PICTURE.fullmatch(address):
        return f"<em>[A picture that is not in the notebook: {html.escape(address[:200])}]</em>"
    return f'<img src="{address}" alt="{html.escape(description)}">'


@cache
def _maths(formula: str, display: str) -> str:
    """MathML, which browsers draw with no script. What cannot be converted is shown as typed."""
    from latex2mathml.converter import convert

    as_typed = f"<code>${html.escape(formula)}$</code>"
    if len(formula) > LONGEST_FORMULA or re.search(r"\\(def|(re)?new|Declare)", formula):
        return as_typed  # a macro can grow without end
    try:
        # The converter knows align* but not aligned, and passes a < within \text on as it is.
        known = re.sub(r"\{(aligned|align)\}", "{align*}", formula)
        converted = convert(re.sub(r"\\(begin|end)\{equation\*?\}", "", known), display=display)
        converted = re.sub(r"<mi>(log|ln|exp)</mi>", r'\g<0><mspace width="0.17em"/>', converted)
        tags = "|".join(MATHML)
        return _maths_cleaner().clean(re.sub(rf"<(?!/?({tags})[ />])", "&lt;", converted))
    except Exception:  # it has an error of its own for each slip
        return as_typed


@cache
def _maths_cleaner() -> nh3.Cleaner:
    return nh3.Cleaner(tags=MATHML, attributes={"*": MATHML_ATTRIBUTES})


@cache
def _html_cleaner() -> nh3.Cleaner:
    spans = {"colspan", "rowspan"}
    return nh3.Cleaner(
        tags=TAGS,
        attributes={"*": set(), "td": spans, "th": spans, "img": {"src", "alt"}},
        url_schemes={"data"},
        attribute_filter=lambda _, name, value: (
            value if name != "src" or PICTURE.fullmatch(value) else None
        ),
    )
