"""The wording that errors, summaries and verdicts share."""

import difflib
import html
import textwrap
from collections.abc import Iterable


def quote(text: object) -> str:
    """A user's text, set off from the message around it and kept short."""
    text = str(text)
    return f"'{text}'" if len(text) <= 60 else f"'{text[:57]}...'"


def listing(items: Iterable[object], most: int = 6) -> str:
    """``a, b and c``, cut short after `most` items."""
    items = list(items)
    words = [str(item) for item in items[:most]]
    if len(items) > most:
        words.append(f"{len(items) - most:,} more")
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def name_rows(rows: Iterable[object], most: int = 6) -> str:
    """``row 4`` or ``rows 4, 9 and 12``."""
    rows = list(rows)
    return f"row{'s' * (len(rows) > 1)} {listing(rows, most)}"


def counted(number: float, noun: str) -> str:
    """``1 point`` or ``2.5 points``."""
    return f"{number:,.10g} {noun}{'s' * (number != 1)}"


def suggest(name: object, choices: Iterable[object]) -> str:
    """A sentence that offers the choice most like `name`, or else all of them."""
    known = {str(choice).casefold(): choice for choice in choices}
    wanted = str(name).casefold()
    close = difflib.get_close_matches(wanted, known, n=1)
    if close:
        return f"Did you mean {quote(known[close[0]])}?"
    return f"Choose from {listing(map(quote, known.values()), 20)}."


def format_p(p_value: float) -> str:
    """A p-value as a paper would write it."""
    return "p < 0.001" if p_value < 0.001 else f"p = {p_value:.{3 if p_value < 0.1 else 2}f}"


def paragraph(text: str) -> str:
    """HTML for a piece of text; the classes keep a notebook from reading $...$ as maths."""
    return f'<p class="tex2jax_ignore mathjax_ignore">{html.escape(text)}</p>'


class Explained:
    """Shows its `str` as wrapped text in a terminal and as a paragraph in a notebook."""

    def __repr__(self) -> str:
        return textwrap.fill(str(self), 80)

    def _repr_html_(self) -> str:
        return paragraph(str(self))
