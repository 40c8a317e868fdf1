"""How a work is set out in the list of references, on the website and in a notebook."""

from pybtex.database import Entry
from pybtex.style.formatting.unsrt import Style
from pybtex.style.template import Node, field, sentence

from islands_glm.exercises.citations import references


class BySurname(Style):
    """Surnames first and in order, with each title's capitals as they were typed."""

    default_name_style = "lastfirst"
    default_sorting_style = "author_year_title"

    def format_title(self, e: Entry, which_field: str, as_sentence: bool = True) -> Node:
        return sentence[field(which_field)] if as_sentence else field(which_field)


def reference_list() -> str:
    """Return every work as Markdown, a paragraph each."""
    works = BySurname().format_bibliography(references())
    return "\n\n".join(work.text.render_as("markdown").replace("\n", " ") for work in works)
