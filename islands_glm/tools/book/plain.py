"""Rewrite MyST as the plain Markdown that JupyterLab, Colab and VS Code all show well."""

import re
from collections.abc import Collection
from html import escape
from textwrap import dedent

from islands_glm.exercises.citations import plain_citations
from islands_glm.tools.book.bibliography import reference_list

DIRECTIVE = re.compile(
    r"^(?P<indent>[ ]*)(?P<fence>`{3,}|:{3,})\{(?P<name>[\w-]+)\}[ ]*(?P<title>[^\n]*)\n"
    r"(?P<options>(?:[ ]*:[\w-]+:[^\n]*\n)*)"
    r"(?P<body>.*?)^(?P=indent)(?P=fence)[ ]*$",
    re.MULTILINE | re.DOTALL,
)
ROLE = re.compile(r"(?<!`)\{(?P<name>[\w:-]+)\}`(?P<text>[^`]+?)(?:\s*<[^<>`]+>)?`")
LINK = re.compile(
    r"\[(?P<text>[^\[\]]*)\]\((?!\w+:)(?:(?P<page>[\w./-]+)\.md|(?=#))(?P<anchor>#[^)]*)?\)"
)
LABEL = re.compile(r"^\([\w-]+\)=\n", re.MULTILINE)

# Jupyter's own "alert" boxes are faint in its dark theme. A see-through tint suits any theme.
BOX_STYLE = "padding: 0.5em 1em; border-left: 4px solid rgb({0}); background-color: rgba({0}, 0.1)"
BLUE, GREEN, AMBER = "0, 130, 200", "0, 158, 115", "230, 159, 0"
BOXES = {
    **dict.fromkeys(["admonition", "note", "important", "seealso"], BLUE),
    **dict.fromkeys(["tip", "hint", "try", "result"], GREEN),
    **dict.fromkeys(["guess", "warning", "caution"], AMBER),
}
ROLES = {"term": "{}", "kbd": "<kbd>{}</kbd>", "math": "${}$", "sub": "<sub>{}</sub>"}


def plain_markdown(text: str, notebooks: Collection[str] = ()) -> str:
    """Return `text` with no directive or role. Links to the pages in `notebooks` lead to those."""

    def link(match: re.Match[str]) -> str:
        page = (match["page"] or "").rpartition("/")[2]
        return f"[{match['text']}]({page}.ipynb)" if page in notebooks else match["text"]

    text = _rewrite_directives(LABEL.sub("", plain_citations(text)))
    return LINK.sub(link, ROLE.sub(_rewrite_role, text))


def _rewrite_role(role: re.Match[str]) -> str:
    if role["name"] not in ROLES:
        known = ", ".join([*ROLES, "cite:t", "cite:p"])
        raise ValueError(f"The role {role[0]} has no form in a notebook. Use: {known}.")
    return ROLES[role["name"]].format(role["text"])


def _rewrite_directives(text: str) -> str:
    return DIRECTIVE.sub(_rewrite_directive, text)


def _rewrite_directive(directive: re.Match[str]) -> str:
    name, title = directive["name"], directive["title"]
    body = _rewrite_directives(dedent(directive["body"])).strip("\n")
    if name == "glossary":
        # Terms stand at the margin and their definitions are indented.
        return re.sub(r"(?m)^ +(: )?", "", re.sub(r"(?m)^(\S.*)$", r"**\1**\n", body))
    if name == "bibliography":
        return reference_list()
    if name == "math":
        return f"$$\n{body}\n$$"
    if name not in BOXES:
        raise ValueError(
            f"The directive {{{name}}} has no form in a notebook. "
            "Use an admonition, a Markdown table, $$maths$$ or a fenced code block."
        )
    if name != "admonition":  # only that directive takes a title; the others' text may start there
        title, body = name.capitalize(), f"{title}\n{body}".strip("\n")
    classes = directive["options"].split()
    if "dropdown" in classes:
        summary = re.sub(r"`([^`]+)`", r"<code>\1</code>", escape(title, quote=False))
        return f"<details>\n<summary><b>{summary}</b></summary>\n\n{body}\n\n</details>\n"
    colour = next(BOXES[word] for word in [*classes, name] if word in BOXES)
    return f'<div style="{BOX_STYLE.format(colour)}">\n\n**{title}**\n\n{body}\n\n</div>\n'
