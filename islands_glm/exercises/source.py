"""Read exercises from Markdown, in the format that docs/exercises.md describes."""

import keyword
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

DIFFICULTIES = ("easy", "medium", "hard")
# Each kind of question, and the settings that its list may hold.
SETTINGS = {
    "number": ("mistake", "also", "method", "tolerance", "points"),
    "percent": ("mistake", "also", "method", "tolerance", "points"),
    "function": ("mistake", "also", "tolerance", "points", "probes"),
    "choice": ("points",),
    "choices": ("points",),
    "written": (),
}
AMOUNT = r"\d+(?:\.\d+)?(?:e-?\d+)?"
FENCE = re.compile(r"^(`{3,})([^`\n]*)\n(.*?)^\1`*[ \t]*$", re.MULTILINE | re.DOTALL)


class Block(NamedTuple):
    """A stretch of a solution: prose or code. Code that draws has `alt` text.

    Nothing depends on an aside, such as a plot, so it is not run when keys are made.
    """

    text: str
    is_code: bool = False
    alt: str = ""
    is_aside: bool = False


class Option(NamedTuple):
    """One option of a choice. `condition` is Python that is true when the option is right."""

    text: str
    why: str
    condition: str


@dataclass
class Question:
    """One thing that an exercise asks for. Every value in it is still Python source."""

    kind: str
    name: str
    ask: str
    arguments: str = ""
    points: float = 1
    tolerance: str = ""
    probes: str = ""
    method: str = ""
    also: list[tuple[str, str]] = field(default_factory=list)
    mistakes: list[tuple[str, str]] = field(default_factory=list)
    options: list[Option] = field(default_factory=list)
    rubric: list[tuple[float, str]] = field(default_factory=list)


@dataclass
class Exercise:
    """An exercise as its author wrote it. Its Data block runs in `folder`."""

    id: str
    title: str
    difficulty: str
    allows_boundary: bool
    text: str
    data: str
    start: str
    questions: list[Question]
    hint: str
    solution: list[Block]
    key: str
    source: str
    folder: Path = Path()


class Sheet(NamedTuple):
    """The contents of one file."""

    exercises: list[Exercise]
    quick_questions: list[Question]


def parse(text: str, origin: str) -> Sheet:
    """Read a file's text. `origin` names the file in error messages."""
    sheet = Sheet([], [])
    for title, body in list(_sections(text, "## "))[1:]:
        try:
            if title.lower() == "quick question":
                sheet.quick_questions.append(_question("Choice `quick`", body))
            else:
                sheet.exercises.append(_exercise(title, body))
        except ValueError as error:
            line = text.count("\n", 0, text.find(body))
            raise ValueError(f"{origin}, under '## {title}' (line {line}): {error}") from None
    return sheet


def _sections(text: str, marker: str) -> Iterator[tuple[str, str]]:
    """Each heading with the text under it, starting with the untitled text at the top."""
    fenced = [match.span() for match in FENCE.finditer(text)]
    title, start = "", 0
    for match in re.finditer(rf"^{marker}(.*)\n?", text, re.MULTILINE):
        if not any(first <= match.start() < last for first, last in fenced):
            yield title, text[start : match.start()]
            title, start = match[1].strip(), match.end()
    yield title, text[start:]


def _exercise(title: str, body: str) -> Exercise:
    (_, top), *sections = _sections(body, "### ")
    header, text = _header(top.strip())
    plain: dict[str, str] = {}
    questions = []
    for heading, content in sections:
        if heading.lower() in plain:
            raise ValueError(f"'### {heading}' appears twice.")
        if heading.lower() in ("data", "start", "hint", "solution", "key"):
            plain[heading.lower()] = content.strip()
        else:
            questions.append(_question(heading, content))
    names = [question.name for question in questions]
    if not names or len(set(names)) < len(names):
        raise ValueError("an exercise needs at least one question, each with a name of its own.")
    for needed in ("hint", "solution"):
        if not plain.get(needed):
            raise ValueError(f"add a '### {needed.capitalize()}'.")
    return Exercise(
        id=header["id"],
        title=title,
        difficulty=header["difficulty"],
        allows_boundary=header.get("boundary") == "true",
        text=text,
        data=_code(plain, "data"),
        start=_code(plain, "start"),
        questions=questions,
        hint=plain["hint"],
        solution=_blocks(plain["solution"]),
        key=_code(plain, "key"),
        source=f"## {title}\n{body.rstrip()}\n",
    )


def _header(top: str) -> tuple[dict[str, str], str]:
    fence = FENCE.match(top)
    if not fence or fence[2].strip() != "yaml":
        raise ValueError("start with a ```yaml block that gives the id and the difficulty.")
    header = dict(re.findall(r"^(\w+): *(\S*)", fence[3], re.MULTILINE))
    if unknown := header.keys() - {"id", "difficulty", "boundary"}:
        raise ValueError(f"'{min(unknown)}' is not one of id, difficulty and boundary.")
    if not re.fullmatch(r"[a-z0-9]+(-[a-z0-9]+)*", header.get("id", "")):
        raise ValueError("give an id of small letters, digits and hyphens, such as 3-underflow.")
    if header.get("difficulty") not in DIFFICULTIES:
        raise ValueError(f"give a difficulty: {', '.join(DIFFICULTIES)}.")
    return header, top[fence.end() :].strip()


def _blocks(text: str) -> list[Block]:
    blocks, start = [], 0
    for fence in FENCE.finditer(text):
        language, _, rest = fence[2].strip().partition(" ")
        if language == "python":
            if rest and not re.fullmatch(r"aside|plot: *\S.*", rest):
                raise ValueError("only 'aside' or 'plot: what it shows' may follow ```python.")
            blocks.append(Block(text[start : fence.start()].strip()))
            blocks.append(
                Block(fence[3].rstrip(), True, rest.partition(":")[2].strip(), bool(rest))
            )
            start = fence.end()
    blocks.append(Block(text[start:].strip()))
    return [block for block in blocks if block.text]


def _code(sections: dict[str, str], name: str) -> str:
    blocks = _blocks(sections.get(name, ""))
    if not all(block.is_code for block in blocks):
        raise ValueError(f"'### {name.capitalize()}' holds only ```python blocks.")
    return "\n\n".join(block.text for block in blocks)


def _question(heading: str, body: str) -> Question:
    named = re.fullmatch(r"(\w+) +`([^\W\d]\w*)(?:\((.*)\))?`", heading)
    if heading.lower() == "written":
        kind, name, arguments = "written", "written", ""
    elif named and named[1].lower() in SETTINGS.keys() - {"written"}:
        kind, name, arguments = named[1].lower(), named[2], named[3] or ""
    else:
        raise ValueError(
            f"'### {heading}' is not a section. Use Data, Start, Hint, Solution, Key, Written, "
            "or one of Number, Percent, Function, Choice and Choices followed by a `name`."
        )
    if keyword.iskeyword(name):
        raise ValueError(f"`{name}` is a word of Python's own. Choose another name.")
    ask, *items = re.split(r"^- ", body, flags=re.MULTILINE)
    question = Question(kind, name, _one_line(ask), arguments)
    for item in items:
        _add_item(question, item)
    if not question.ask:
        raise ValueError(f"say under '### {heading}' what is asked for.")
    if kind == "function" and not (question.probes and arguments):
        raise ValueError(f"`{name}` needs its arguments in the heading, and a '- probes' line.")
    if kind in ("choice", "choices") and not 2 <= len(question.options) <= 26:
        raise ValueError(f"'{question.ask}' needs from 2 to 26 options.")
    if kind == "written":
        if not question.rubric:
            raise ValueError("'### Written' needs a rubric of lines such as '- 1 point: ...'.")
        question.points = sum(points for points, _ in question.rubric)
    return question


def _add_item(question: Question, item: str) -> None:
    line = _one_line(item)
    option = re.match(r"\[(x| |`[^`]+`)\] (.+?)\n\s*> (.+)", item, re.DOTALL)
    rubric = re.fullmatch(rf"({AMOUNT}) points?: (.+)", line)
    setting = re.fullmatch(r"(\w+) `([^`]+)`(?:: (.+))?", line)
    if option and question.kind in ("choice", "choices"):
        condition = {"x": "True", " ": "False"}.get(option[1], option[1].strip("`"))
        why = re.sub(r"\n\s*> ?", " ", option[3])
        question.options.append(Option(_one_line(option[2]), _one_line(why), condition))
    elif rubric and question.kind == "written":
        question.rubric.append((float(rubric[1]), rubric[2]))
    elif setting and setting[1] in SETTINGS[question.kind]:
        word, value, message = setting.groups()
        if word == "mistake" and message:
            question.mistakes.append((value, message))
        elif word == "also":
            question.also.append((value, message or ""))
        elif word == "method":
            question.method = value
        elif word == "probes":
            question.probes = value
        elif word == "points" and re.fullmatch(AMOUNT, value):
            question.points = float(value)
        elif word == "tolerance" and re.fullmatch(AMOUNT + "%?", value):
            question.tolerance = value
        else:
            raise ValueError(f"'- {line}' needs a {'message' if word == 'mistake' else 'number'}.")
    else:
        raise ValueError(f"cannot read '- {line}'. Write {_item_form(question.kind)}.")


def _item_form(kind: str) -> str:
    if kind == "written":
        return "'- 1 point: what earns it'"
    if kind in ("choice", "choices"):
        return "'- [x] option' or '- [ ] option', with an indented '> why' below"
    return f"'- word `value`', where the word is one of {', '.join(SETTINGS[kind])}"


def _one_line(text: str) -> str:
    return " ".join(text.split())
