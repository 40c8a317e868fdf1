"""Which parts of a page become slides, and which become notes."""

import pytest
from bs4 import BeautifulSoup

from islands_glm import paths
from islands_glm.exercises.catalogue import all_chapters, chapter_of
from islands_glm.tools.book.deck import slides_of
from islands_glm.tools.book.slides import teaching_notes

PAGE = """<section id="top"><h1>Counts</h1>
<div class="objectives"><p>Aims</p></div>
<!-- slide -->
<p>Why <a href="x.html">count</a>?</p><p>An aside.</p>
<!-- slide -->
<div class="cell"><div class="cell_input">code</div><div class="cell_output">table</div></div>
<div class="guess"><p>Make a guess</p><p>How many?</p></div>
<section id="idea"><h2>The idea</h2>
<p>Take 1.5 of them. So the mean of the counts is given by <span class="math">a. B</span>:</p>
<div class="math">m</div><p>Here m is the mean. More follows.</p></section>
<section id="more"><h2>More (optional)</h2><div class="math">hard</div>
<div class="cell"><div class="ig-live">figure</div></div></section>
<section id="summary"><h2>Summary</h2>
<ul><li>1</li><li>2</li><li>3</li><li>4</li><li>5</li></ul></section>
<section id="exercises"><h2>Exercises</h2><div class="math">answer</div></section></section>"""


def test_a_page_becomes_slides_and_notes():
    slides = slides_of(PAGE)
    assert [(slide.title, [part.text for part in slide.parts]) for slide in slides] == [
        ("Counts", ["Aims"]),
        ("The question", ["Why count?"]),
        ("Make a guess", ["table", "How many?"]),
        ("The idea", ["So the mean of the counts is given by a. B:", "m", "Here m is the mean."]),
        ("More (optional)", ["figure"]),
        ("Vote again", ["table", "How many?"]),
        ("Summary", ["12"]),
        ("Summary", ["345"]),
    ]
    assert [note.text for note in slides[1].notes] == ["An aside."]


@pytest.mark.parametrize("chapter", all_chapters())
def test_a_deck_has_the_question_a_vote_every_figure_and_the_guides_notes(site, chapter):
    (file,) = (file for file in site.glob("slides/*.html") if chapter_of(file) == chapter)
    deck = BeautifulSoup(file.read_text("utf-8"), "html.parser")
    page = (site / "chapters" / file.name).read_text("utf-8")
    assert f'href="../slides/{file.name}"' in page
    assert {"The question", "Make a guess", "Summary"} <= {title.text for title in deck("h2")}
    assert deck.select(".formula")
    figures = page.partition('id="exercises"')[0].count('<div class="ig-live">')
    assert len(deck.select(".figure .ig-live")) == figures
    seconds = sum(int(slide["data-timing"]) for slide in deck.select("[data-timing]"))
    assert seconds == pytest.approx(50 * 60, abs=30)

    prompts = [prompt for prompt in teaching_notes(paths.BOOK) if prompt.page == file.stem]
    notes = " ".join(note.text for note in deck.select(".figure .notes"))
    assert prompts
    assert all(prompt.ask in notes and prompt.reply in notes for prompt in prompts)
