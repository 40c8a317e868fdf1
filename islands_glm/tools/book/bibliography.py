"""How a work is set out in the list of references, on the website and in a notebook."""

from pybtex.backends.markdown import Backend as Markdown
from pybtex.database import Entry
from pybtex.style.formatting import toplevel
from pybtex.style.formatting.unsrt import Style, pages
from pybtex.style.template import Node, field, join, optional, sentence, tag

from islands_glm.exercises.citations import references


class BySurname(Style):
    """Surnames first and in order, with each title's capitals as they were typed."""

    default_name_style = "lastfirst"
    default_sorting_style = "author_year_title"

    def format_title(self, e: Entry, which_field: str, as_sentence: bool = True) -> Node:
        return sentence[field(which_field)] if as_sentence else field(which_field)

    def get_article_template(self, e: Entry) -> Node:
        """Unlike pybtex's own, this keeps the volume of an article that has no page numbers."""
        volume = join[field("volume"), optional["(", field("number"), ")"], optional[":", pages]]
        return toplevel[
            self.format_names("author"),
            self.format_title(e, "title"),
            sentence[tag("em")[field("journal")], optional[volume], field("year")],
            self.format_web_refs(e),
        ]


def reference_list() -> str:
    """Return every work as Markdown, a paragraph each."""
    works = BySurname().format_bibliography(references())
    return "\n\n".join(work.text.render(Markdown()).replace("\n", " ") for work in works)
