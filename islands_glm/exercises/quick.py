"""Quick questions: feedback at a click, with no kernel and no script."""

import hashlib

from ..palette import SHADES
from .source import Option, Question
from .wording import inline_html

STYLE = f"""<style>
.ig-quick {{ --right: {SHADES["model"][0]}; --wrong: {SHADES["wrong"][0]};
  border: 1px solid {SHADES["guide"][0]}; border-radius: 6px; margin: 1.2em 0; padding: .8em 1em;
  min-width: 0; }}
html[data-theme="dark"] .ig-quick {{ --right: {SHADES["model"][1]}; --wrong: {SHADES["wrong"][1]};
  border-color: {SHADES["guide"][1]}; }}
.ig-quick legend {{ float: left; width: 100%; font-size: 1em; font-weight: 600;
  margin-bottom: .4em; }}
.ig-quick label {{ clear: both; display: flex; gap: .7em; align-items: baseline; padding: .45em 0;
  cursor: pointer; }}
.ig-quick input {{ flex: none; accent-color: var(--right); }}
.ig-quick p {{ display: none; margin: 0 0 .4em 1.6em; padding: .2em .8em;
  border-left: 4px solid var(--wrong); }}
.ig-quick p.ig-right {{ border-color: var(--right); }}
.ig-quick label:has(:checked) + div p {{ display: block; }}
</style>"""


def as_radio_buttons(question: Question, name: str) -> str:
    """For the book. CSS shows the chosen option's feedback, and a screen reader announces it."""
    lines = [f'<fieldset class="ig-quick"><legend>{inline_html(question.ask)}</legend>']
    for option in _shuffled(question):
        mood = "ig-right" if option.condition == "True" else "ig-wrong"
        lines.append(
            f'<label><input type="radio" name="{name}" autocomplete="off">'
            f"<span>{inline_html(option.text)}</span></label>"
            f'<div aria-live="polite"><p class="{mood}">{_feedback(option)}</p></div>'
        )
    return "\n".join([*lines, "</fieldset>"])


def as_folded_options(question: Question) -> str:
    """For Jupyter, which disables inputs in Markdown: each option unfolds its own feedback."""
    lines = [f"<p><b>{inline_html(question.ask)}</b></p>"]
    for option in _shuffled(question):
        lines.append(
            f"<details><summary>{inline_html(option.text)}</summary>"
            f"<blockquote>{_feedback(option)}</blockquote></details>"
        )
    return "\n".join(lines)


def without_feedback(question: Question) -> str:
    """For an edition with no keys, on the website and in Jupyter."""
    options = "".join(f"<li>{inline_html(option.text)}</li>" for option in _shuffled(question))
    ask = f"<p><b>{inline_html(question.ask)}</b></p>"
    return f'<div class="ig-unmarked">{ask}<ol type="a">{options}</ol></div>'


def _feedback(option: Option) -> str:
    verdict = "✓ Right." if option.condition == "True" else "✗ Not quite."
    return f"<strong>{verdict}</strong> {inline_html(option.why)}"


def _shuffled(question: Question) -> list[Option]:
    """An order that is the same in every build, and owes nothing to the author's habits."""
    return sorted(
        question.options,
        key=lambda option: hashlib.sha256((question.ask + option.text).encode()).digest(),
    )
