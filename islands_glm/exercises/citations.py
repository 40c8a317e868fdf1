"""The roles `{cite:t}` and `{cite:p}` as plain words, for pages that Sphinx does not write."""

import re
from functools import cache

from pybtex.database import BibliographyData, parse_file
from pybtex.richtext import Text

from ..paths import REFERENCES

CITATION = re.compile(r"(?<!`)\{cite:(?P<form>[tp])\}`(?P<keys>[^`]+)`")


@cache
def references() -> BibliographyData:
    """The works in references.bib."""
    return parse_file(REFERENCES, encoding="utf-8")


def plain_citations(text: str) -> str:
    """Write each `{cite:t}` as "Long (1990)" and each `{cite:p}` as "(Long, 1990)"."""
    return CITATION.sub(_citation, text)


def _citation(role: re.Match[str]) -> str:
    works = [_authors_and_year(key.strip()) for key in role["keys"].split(",")]
    if role["form"] == "t":
        return "; ".join(f"{authors} ({year})" for authors, year in works)
    return "(" + "; ".join(f"{authors}, {year}" for authors, year in works) + ")"


def _authors_and_year(key: str) -> tuple[str, str]:
    entry = references().entries.get(key)
    if entry is None or "author" not in entry.persons or "year" not in entry.fields:
        raise ValueError(f"{REFERENCES.name} has no entry {key!r} with an author and a year.")
    names = [
        str(Text(" ").join(person.rich_prelast_names + person.rich_last_names))
        for person in entry.persons["author"]
    ]
    authors = " and ".join(names) if len(names) <= 2 else f"{names[0]} et al."
    return authors, entry.fields["year"]
