"""Set sphinxcontrib-bibtex to cite as the notebooks do: Long (1990), or (Long, 1990)."""

from dataclasses import dataclass, field

from pybtex.plugin import register_plugin as register_with_pybtex
from sphinx.application import Sphinx
from sphinxcontrib.bibtex.plugin import register_plugin
from sphinxcontrib.bibtex.style.referencing import BracketStyle, PersonStyle
from sphinxcontrib.bibtex.style.referencing.author_year import AuthorYearReferenceStyle

from islands_glm.tools.book.bibliography import BySurname


def _round_brackets() -> BracketStyle:
    return BracketStyle(left="(", right=")", sep="; ")


@dataclass
class AuthorYear(AuthorYearReferenceStyle):
    """The usual author-year style, with round brackets and an upright "et al."."""

    bracket_textual: BracketStyle = field(default_factory=_round_brackets)
    bracket_parenthetical: BracketStyle = field(default_factory=_round_brackets)
    person: PersonStyle = field(default_factory=lambda: PersonStyle(other=" et al."))


def setup(app: Sphinx) -> dict[str, bool]:
    """Register the two styles that `_config.yml` names."""
    register_plugin("sphinxcontrib.bibtex.style.referencing", "round_author_year", AuthorYear)
    register_with_pybtex("pybtex.style.formatting", "by_surname", BySurname)
    return {"parallel_read_safe": True, "parallel_write_safe": True}
