"""Gather what a student added to their handout, and tell which exercise each part belongs to.

Whatever is not known to have been handed out counts as the student's, in any kind of cell.
A part that could belong to either of two exercises is shown under both.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from islands_glm.exercises import markers

from .submissions import ANSWER_CALL, Cell

# An answer cell as it was handed out, with a value for the dots. Quoted words are no value.
ANSWER_LINE = re.compile(
    rf"""homework\.answer\(|\)|["'][\w-]+["'],
    |(?P<name>\w+)\ ?=(?:[^#"']++|["'][^\s"'#]*["'])*(?:\#\ (?:{markers.ANSWER_NOTE}))?""",
    re.VERBOSE,
)
DATA_CELL = re.compile(
    rf"{markers.DATA_NOTE} (?:the usual imports|your own data: (\w+(?:, \w+)*))"
    rf"|{markers.SETUP_NOTE}"
)
# Within a data cell: an import, or a line of values.
DATA_LINE = re.compile(
    r"""import\ numpy\ as\ np|import\ pandas\ as\ pd|import\ islands_glm\ as\ ig
    |from\ islands_glm\.exercises\ import\ Handout|exercise_\d+_data\ =\ [\w,\ ]+
    |\ +[^#]*[,\[{]|[\]}][^#]*""",
    re.VERBOSE,
)
PROMPT = re.compile(rf"([*_]?){re.escape(markers.PROMPT)}\1")
INSTRUCTIONS = {
    line
    for naming in markers.NAMING.values()
    for line in markers.INSTRUCTIONS.format(naming=naming).splitlines()
}


@dataclass
class Writing:
    """What a marker must see of one exercise.

    `doubtful` could belong to this exercise or to another. `elsewhere` stands above the first
    exercise, or is text under an exercise that asks for none. These tell whether there is an
    answer, and which. `shown` has the cells as they looked, in order, under the same three kinds.
    """

    texts: list[str] = field(default_factory=list)
    cells: list[Cell] = field(default_factory=list)
    doubtful: list[str] = field(default_factory=list)
    elsewhere: list[str] = field(default_factory=list)
    has_comments_or_strings: bool = False
    shown: dict[str, list[Cell]] = field(default_factory=lambda: defaultdict(list))

    def __bool__(self) -> bool:
        return any((self.texts, self.cells, self.doubtful, self.elsewhere))

    @property
    def text(self) -> str:
        """The text cells."""
        return _join(self.texts)

    @property
    def code(self) -> str:
        """The code cells."""
        return _join([cell.source for cell in self.cells])

    @property
    def pictures(self) -> list[str]:
        """The plots and the pasted pictures, in base64."""
        cells = self.shown["own"]
        plots = [o.content for cell in cells for o in cell.outputs if o.kind.startswith("image/")]
        return [*map(str.strip, plots), *(data for cell in cells for _, data in cell.attachments)]

    @property
    def words(self) -> str:
        """All that could be the answer. Beside a text, code that holds no words is left out."""
        has_words = not self.texts or self.has_comments_or_strings
        parts = {
            "": self.text,
            "[In code] ": self.code if has_words else "",
            "[Perhaps for another exercise] ": _join(self.doubtful),
            "[Elsewhere in the notebook] ": "" if self.texts else _join(self.elsewhere),
        }
        return "\n\n".join(label + part for label, part in parts.items() if part)


class Piece(NamedTuple):
    """A cell, the exercise that it shows itself to be part of, and whether it begins it."""

    cell: Cell
    exercise: str = ""
    begins: bool = False


def find_writing(
    cells: list[Cell], given: dict[str, list[str]], asked: list[str], title: str
) -> dict[str, Writing]:
    """The writing for each exercise in `asked`. `given` has every exercise's lines."""
    handed_out = {line.strip() for lines in given.values() for line in lines}
    handed_out |= {markers.heading(title), *INSTRUCTIONS}
    pieces = _mend_beginnings(list(_pieces(cells, given)))
    copies = Counter(cell.tag for cell in cells)
    found = {exercise: Writing() for exercise in asked}
    for piece, homes in zip(pieces, _homes(pieces), strict=True):
        cell = piece.cell
        if cell.tag in given and copies[cell.tag] == 1 and not piece.begins:
            homes = {cell.tag}  # the answer's own cell, wherever it was dragged to
        is_text = not cell.is_code or cell.tag in given
        if not is_text and homes.isdisjoint(["", *asked]):
            continue  # working for an exercise that nobody reads
        new = _new_lines(cell.source, handed_out)
        is_new = any(line.strip("*_ ") for line in new)
        if cell.outputs and DATA_CELL.search(cell.source):  # a shared notebook's questions
            cell = cell._replace(outputs=tuple(o for o in cell.outputs if "markdown" not in o.kind))
        if not (is_new or cell.outputs):
            continue
        # Of a cell that is mostly the handout's, only the new lines are shown.
        is_ours = (
            piece.begins
            or DATA_CELL.search(cell.source)
            or not INSTRUCTIONS.isdisjoint(cell.source.splitlines())
        )
        added = "\n".join(new) if is_ours else _without_prompt(cell.source)
        for exercise, writing in found.items():
            if exercise in homes or (is_new and homes.isdisjoint(asked)):
                kind = "own" if homes == {exercise} else "doubtful"
                shown = cell._replace(source=added, is_code=cell.is_code and not is_text)
                writing.shown[kind if exercise in homes else "elsewhere"].append(shown)
            if not is_new:
                continue
            if homes == {exercise}:
                writing.texts += [added.strip()] * is_text
                if cell.is_code and (cell.printed or not is_text):
                    writing.cells.append(cell._replace(source=added))
                    writing.has_comments_or_strings |= bool(re.search("[#'\"]", "".join(new)))
            elif exercise in homes:
                writing.doubtful.append(f"{added}\n{cell.printed}".strip())
            elif homes.isdisjoint(asked):
                writing.elsewhere.append(added)
    return found


def _pieces(cells: list[Cell], given: dict[str, list[str]]) -> Iterator[Piece]:
    """Any of a statement's heading, label and questions begins its exercise."""
    owners = defaultdict(set)
    for exercise, lines in given.items():
        questions = [line for line in lines if line.endswith((" point)", " points)"))]
        for line in (lines[0], lines[2], *questions):
            owners[line].add(exercise)
    signs = {line: min(exercises) for line, exercises in owners.items() if len(exercises) == 1}
    for cell in cells:
        call = ANSWER_CALL.search(cell.source) if cell.is_code else None
        named = cell.tag or (call[1] if call else "")
        piece = Piece(cell, named if named in given else "")
        lines, start = cell.source.splitlines(), 0
        if signs.keys().isdisjoint(map(str.strip, lines)):
            yield piece
            continue
        for place, line in enumerate(lines):
            exercise = signs.get(line.strip(), "")
            if not exercise or exercise == piece.exercise:
                continue
            # Cells may have been merged. What stands above a label is its heading, however edited.
            above = [i for i in range(start, place) if lines[i].startswith("#")][-1:]
            is_heading = line.strip() == given[exercise][0]
            cut = place if is_heading else above[0] if above else place if piece.exercise else start
            if cut > start:
                yield piece._replace(cell=cell._replace(source="\n".join(lines[start:cut])))
            piece, start = Piece(cell, exercise, begins=True), cut
        rest = "\n".join(lines[start:]) if start else cell.source
        yield piece._replace(cell=cell._replace(source=rest))


def _mend_beginnings(pieces: list[Piece]) -> list[Piece]:
    """An exercise that has lost its statement begins at its data, or at its first known cell."""
    begun = {piece.exercise for piece in pieces if piece.begins}
    data = None
    for place, piece in enumerate(pieces):
        if piece.exercise and piece.exercise not in begun:
            begun.add(piece.exercise)
            first = place if data is None else data
            pieces[first] = pieces[first]._replace(exercise=piece.exercise, begins=True)
            # Where the exercise above ends is now unknown.
            pieces.insert(first, Piece(Cell(""), piece.exercise))
            return _mend_beginnings(pieces)
        if piece.exercise:
            data = None
        elif markers.DATA_NOTE in piece.cell.source and not (place and pieces[place - 1].begins):
            data = place
    return pieces


def _homes(pieces: list[Piece]) -> Iterator[set[str]]:
    """The exercises that each piece may belong to. The top of the notebook is called ''."""
    following: list[set[str]] = [set()]
    for piece in reversed(pieces[1:]):
        following.append({piece.exercise} if piece.exercise else following[-1])
        if piece.begins:
            following[-1] = set()
    section = last = ""
    for piece, ahead in zip(pieces, reversed(following), strict=False):
        section = piece.exercise if piece.begins else section
        last = piece.exercise or last
        if piece.exercise:
            yield {section, piece.exercise, piece.cell.tag or section}
        else:
            yield {section, last, *ahead}


def _new_lines(source: str, handed_out: set[str]) -> list[str]:
    lines = list(filter(str.strip, _without_prompt(source).splitlines()))
    if note := DATA_CELL.search(source):
        starts = tuple(f"{name} = " for name in (note[1] or "homework").split(", "))
        return [
            line
            for line in lines
            if not (line == note[0] or DATA_LINE.fullmatch(line))
            and not (line.startswith(starts) and "#" not in line)
        ]
    new = [line for line in lines if line.strip() not in handed_out]
    if ANSWER_CALL.search(source):
        return [line for line in new if not _only_answers(line, handed_out)]
    return [line for line in new if not markers.OWNER_LINE.fullmatch(line)]


def _without_prompt(source: str) -> str:
    return PROMPT.sub("", source) if markers.PROMPT in source else source


def _only_answers(line: str, handed_out: set[str]) -> bool:
    match = ANSWER_LINE.fullmatch(line.strip())
    if not match or not match["name"]:
        return bool(match)
    asked = (f"- `{match['name']}`", f"- `{match['name']}(")
    return any(given.startswith(asked) for given in handed_out)


def _join(parts: list[str]) -> str:
    return "\n\n".join(dict.fromkeys(parts))
