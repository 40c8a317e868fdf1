"""Let a formula name its columns as people type them: in any case, with spaces or accents."""

import keyword
import re
from collections.abc import Sequence

from formulaic.transforms import TRANSFORMS

from islands_glm.messages import quote
from islands_glm.tools.tables.names import find_name, name_key

LONGEST_FORMULA = 2000
OPERATOR = re.compile(r"[~+*:(),/^|<>=&`-]")
# What may follow a column's name. A bracket may not: that would make it a function.
AFTER_NAME = re.compile(r"(?<=\S)(?=\s*($|[~+*:),/^|<>&%-]|[=!]=))")
WORD = re.compile(r"\w+\b(?! \w)")
UNKNOWN_NAME = re.compile(r"[^~+*:(),/^|<>=&`-]*(\([^()]*\))?")
NOT_A_COLUMN = re.compile(
    r"""'[^']*'|"[^"]*"|[\w.]+(\(|\s*=(?!=))|\d*\.?\d+(e-?\d+)?\b|(True|False|None)\b|"""
    r"(np|contr)\.\w+|[^\w`]"
)


def likely_names(*formulas: str | None) -> list[str]:
    """The stretches of some formulas that may be column names, to find a file's header by."""
    text = " + ".join(filter(None, formulas))
    if len(text) > LONGEST_FORMULA:
        raise ValueError(f"A formula may have {LONGEST_FORMULA:,} characters. Use fewer terms.")
    pieces = [*OPERATOR.split(text), *re.split("[~+*:]", text), *text.split("`")[1::2]]
    return [piece.strip() for piece in pieces if re.search(r"[^\W\d]", piece)]


def as_term(name: str) -> str:
    """A column's name as it must stand in a formula."""
    return name if name.isascii() and name.isidentifier() else f"`{name}`"


class Speller:
    """Finds the columns that a user names, and calls each by the first spelling used."""

    def __init__(self, header: Sequence[str]) -> None:
        self._header = header
        self._keys = {name_key(name) for name in header} - {""}
        self.used: dict[int, str] = {}

    def name(self, typed: str) -> str:
        """The settled spelling of a column."""
        typed = " ".join(typed.strip("`").split())
        place = find_name(typed, self._header)
        # Not even backticks let a word of Python's, such as class, stand inside C() or log().
        return self.used.setdefault(
            place, typed[0].swapcase() + typed[1:] if keyword.iskeyword(typed) else typed
        )

    def formula(self, text: str) -> str:
        """A formula with its columns in their settled spelling, in backticks where needed."""
        text, written = re.sub(r"\b(C|I|log) \(", r"\1(", " ".join(text.split())), ""
        while text:
            word = WORD.match(text)
            is_coding = word and word[0] in TRANSFORMS and written.rstrip().endswith(",")
            typed = "" if is_coding else self._column_at_start(text)
            # In brackets, another word may be Python's: a constant, or a coding such as Sum.
            in_code = written.count("(") > written.count(")")
            if not typed and (other := NOT_A_COLUMN.match(text) or (word if in_code else None)):
                is_dot = other[0] == "." and not in_code
                piece, length = self._others() if is_dot else other[0], other.end()
            else:
                typed = typed or UNKNOWN_NAME.match(text)[0].rstrip()  # type: ignore[index]
                if not typed:
                    raise ValueError("A backtick (`) in the formula is not closed.")
                piece, length = as_term(self.name(typed)), len(typed)
            written, text = written + piece, text[length:]
        return written

    def _others(self) -> str:
        """What a dot stands for: every column that has not been named yet."""
        names = [name for i, name in enumerate(self._header) if name and i not in self.used]
        return f"({' + '.join(as_term(self.name(name)) for name in names) or 1})"

    def _column_at_start(self, text: str) -> str:
        if quoted := re.match(r"`[^`]+`", text):
            return quoted[0]
        if text[0] in " ~+*:":
            return ""
        for end in reversed([match.start() for match in AFTER_NAME.finditer(text)]):
            typed = text[:end]
            if name_key(typed) in self._keys and re.search(r"[^\W\d]", typed):
                parts = [name_key(part) for part in OPERATOR.split(typed) if part.strip()]
                if len(parts) > 1 and self._keys.issuperset(parts):
                    raise ValueError(
                        f"{quote(typed)} could be one column or several. Put backticks around "
                        f"each name you mean, as in `{typed}`."
                    )
                return typed
        return ""
