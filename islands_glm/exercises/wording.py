"""Short texts as HTML."""

import html
import re


def inline_html(text: str) -> str:
    """Escape a short text, and set what stands in backticks as code."""
    return re.sub(r"`([^`]+)`", r"<code>\1</code>", html.escape(text))
