"""Choose a chapter's slides from its finished page, so that nothing is written twice.

docs/chapters.md says which parts of a page become slides. The prose around them becomes the notes.
"""

import re
from collections.abc import Iterator
from copy import copy
from dataclasses import dataclass, field
from math import ceil

from bs4 import BeautifulSoup, Comment, NavigableString, Tag

# The comments, as in <!-- slide -->, that put the next block on a slide.
MARKER, WITH_CODE = "slide", "slide with code"
LEFT_OUT = ".headerlink, details, .section-number"
PROSE = "p, ul, ol, .try"
SENTENCE_BREAK = re.compile(r"(?<=[.?!])\s+(?=[A-Z])")
SHORTEST_LEAD = 30  # characters; "In general," alone would not introduce a formula
POINTS_A_SLIDE = 4
LINES_A_SLIDE, LETTERS_A_LINE = 11, 62


@dataclass
class Slide:
    """`kind` is title, text, result, vote, figure, plot or formula. `section` is an id."""

    kind: str
    title: str
    parts: list[Tag]
    section: str = ""
    notes: list[Tag] = field(default_factory=list)


def slides_of(body: str) -> list[Slide]:
    """Return the slides for the HTML of one chapter."""
    # The exercises end the page and are most of it, so they are not even parsed.
    page = BeautifulSoup(body.partition('<section id="exercises">')[0], "html.parser")
    for part in page.select(LEFT_OUT):
        part.extract()
    for link in page.select("a"):  # a click should never leave the lecture
        link.unwrap()
    for picture in page.select("img"):  # it grows to fill its slide
        del picture["style"]
    quizzes = [_quiz(question) for question in page.select(".ig-quick, .ig-unmarked")]
    lesson, summary = [], []
    for section in page.select("section"):
        if section["id"] == "summary":
            summary = _summary(section)
        else:
            lesson += _section_slides(section)
    guesses = [slide for slide in lesson if slide.kind == "vote"]
    again = [Slide("vote", "Vote again", guess.parts) for guess in guesses[:1]]
    return lesson + again + quizzes + summary


def _section_slides(section: Tag) -> list[Slide]:
    heading, *blocks = [tag for tag in _children(section) if tag.name != "section"]
    title = "The question" if heading.name == "h1" else heading.decode_contents()
    slides: list[Slide] = []
    earlier_prose: list[Tag] = []
    for block in blocks:
        slide = _slide_for(block, title)
        if slide is None or (_is_optional(section) and slide.kind != "figure"):
            if block.css.match(PROSE):
                (slides[-1].notes if slides else earlier_prose).append(block)
        elif slides and _can_share(slides[-1], slide):
            slides[-1].parts += slide.parts
        else:
            if slide.kind == "vote" and slides and _ends_with_output_above(slides[-1], block):
                slide.parts.insert(0, slides[-1].parts.pop())
            slide.section = str(section["id"])
            slide.notes += [] if slides else earlier_prose
            slides.append(slide)
    return [slide for slide in slides if slide.parts]


def _slide_for(block: Tag, title: str) -> Slide | None:
    if figure := block.select_one(".ig-live"):
        return Slide("figure", title, [figure])
    if block.css.match(".objectives"):
        return Slide("title", block.find_all_previous("h1")[0].decode_contents(), [block])
    if block.css.match(".guess, .result"):
        name, *parts = _children(block)
        kind = "vote" if block.css.match(".guess") else "result"
        return Slide(kind, name.decode_contents(), parts)
    if block.css.match("div.math"):
        return Slide("formula", title, [*_lead_in(block), block, *_symbols(block)])
    if pictures := block.select(".cell_output img"):
        return Slide("plot", title, list(pictures))
    if _marker(block) == MARKER:
        for code in block.select(".cell_input"):
            code.extract()
    return Slide("text", title, [block]) if _marker(block) else None


def _ends_with_output_above(slide: Slide, block: Tag) -> bool:
    return slide.parts[-1].css.match(".cell") and slide.parts[-1].find_next_sibling() is block


def _can_share(first: Slide, second: Slide) -> bool:
    """Marked blocks share a slide while they fit, and so do formulas with nothing between them."""
    if first.kind == second.kind == "formula":
        return first.parts[-1].find_next_sibling() is second.parts[0]
    lines = sum(map(_lines, first.parts + second.parts))
    return first.kind == second.kind == "text" and lines <= LINES_A_SLIDE


def _lines(block: Tag) -> int:
    """Roughly how many lines of a slide a block takes."""
    code = sum(pre.text.count("\n") for pre in block.select("pre"))
    rows = block.select("tr") or block.select("p") or ([] if code else [block])
    return code + sum(ceil(len(row.text) / LETTERS_A_LINE) for row in rows)


def _marker(block: Tag) -> str:
    before = next((node for node in block.previous_siblings if str(node).strip()), None)
    words = before.strip() if isinstance(before, Comment) else ""
    return words if words in (MARKER, WITH_CODE) else ""


def _is_optional(section: Tag) -> bool:
    around = [section, *section.find_parents("section")]
    return any(_children(part)[0].text.endswith("(optional)") for part in around)


def _lead_in(formula: Tag) -> list[Tag]:
    """The end of the paragraph that runs into a formula."""
    sentences = list(_sentences(formula.find_previous_sibling()))
    if len(sentences) > 1 and len(sentences[-1].text) < SHORTEST_LEAD:
        ending = sentences.pop()
        sentences[-1].extend([" ", *ending.contents])
    return sentences[-1:]


def _symbols(formula: Tag) -> list[Tag]:
    """The sentence after a formula, if it names the symbols."""
    first = list(_sentences(formula.find_next_sibling()))[:1]
    return [sentence for sentence in first if sentence.text.startswith(("Here ", "where "))]


def _sentences(paragraph: Tag | None) -> Iterator[Tag]:
    """Each sentence as a paragraph of its own. Maths and bold words are never split."""
    if paragraph is None or paragraph.name != "p":
        return
    sentence = Tag(name="p")
    for node in paragraph.children:
        if isinstance(node, NavigableString):
            *endings, rest = SENTENCE_BREAK.split(node)
            for ending in endings:
                sentence.append(ending)
                yield sentence
                sentence = Tag(name="p")
            sentence.append(rest)
        else:
            sentence.append(copy(node))
    yield sentence


def _quiz(question: Tag) -> Slide:
    """A quick question with lettered options. The next key press shows which is right, and why."""
    if question.name != "fieldset":  # an edition without solutions has no more than this
        return Slide("vote", "Quick question", [question])
    options, notes = Tag(name="ol", attrs={"type": "a"}), Tag(name="ol", attrs={"type": "a"})
    for label, why in zip(question.select("label"), question.select("div > p"), strict=True):
        option, note = label.select("span")[0], copy(why)
        option.name = note.name = "li"
        options.append(option)
        notes.append(note)
        if why.css.match(".ig-right"):
            option.attrs = {"class": "fragment custom right", "data-fragment-index": "0"}
    answers = question.select(".ig-right")
    for answer in answers:
        answer.attrs = {"class": "fragment answer", "data-fragment-index": "0"}
    ask = question.select("legend")[0].extract()
    ask.name = "p"
    return Slide("vote", "Quick question", [ask, options, *answers], notes=[notes])


def _summary(section: Tag) -> list[Slide]:
    points = section.select(":scope > ul > li")
    count = ceil(len(points) / POINTS_A_SLIDE)
    slides = []
    for place in range(count):
        share = Tag(name="ul")
        share.extend(points[place * len(points) // count : (place + 1) * len(points) // count])
        slides.append(Slide("text", "Summary", [share]))
    for slide in slides[-1:]:
        slide.notes = list(section.select(":scope > p"))
    return slides


def _children(tag: Tag) -> list[Tag]:
    return [child for child in tag.children if isinstance(child, Tag)]
