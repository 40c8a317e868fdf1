"""Compare a recorded answer with its key. The self-check and the grader both judge here."""

import math
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, NamedTuple

UNKNOWN = "That is not the answer, nor one of the usual slips."
COARSE = "That is rounded too far to tell. Give at least three significant figures."
MISSED = "What you chose is true, but so is another option."
PARTLY = "Only {} of the {} values agree with the key."
# A value within this share of the tolerance has not been rounded.
EXACT = 1e-6


class Verdict(NamedTuple):
    """`outcome` is right, mistake (a known one), wrong, unreadable or blank.

    `mistakes` gives their places in the exercise's source, which are the same for all students.
    """

    outcome: str
    message: str = ""
    mistakes: tuple[int, ...] = ()

    def for_student(self) -> str:
        """What the self-check says, in a notebook or on the website."""
        return f"Right. {self.message}".strip() if self.outcome == "right" else self.message


@dataclass
class Key:
    """What one student's answer to one question is held against, in plain values.

    `right` lists the value by each valid method. `mistakes` pairs a value with its message.
    `options` maps each letter of a choice to its text and the reason it is right or wrong, in
    the author's order. `probes` has the arguments that a function was tried on.
    """

    kind: str
    ask: str
    right: list[list] = field(default_factory=list)
    mistakes: list[tuple[list, str]] = field(default_factory=list)
    options: dict[str, tuple[str, str]] = field(default_factory=dict)
    relative: float = 0.0
    absolute: float = 0.0
    probes: list[list] = field(default_factory=list)

    def judge(self, entry: Any) -> Verdict:
        """Judge what a notebook recorded, which may have been tampered with."""
        if not entry:
            return Verdict("blank", "Not answered.")
        value = entry.get("value") if isinstance(entry, dict) else None
        if isinstance(entry, dict) and "problem" in entry:
            return Verdict("unreadable", str(entry["problem"])[:500])
        if not self.can_read(value):
            return Verdict("unreadable", "The recorded answer is damaged. Run its cell again.")
        assert isinstance(value, list)
        return self._judge_choice(value) if self.options else self._judge_numbers(value)

    def accepts(self, value: list) -> bool:
        """Whether numbers earn the points. It is quicker than finding what is wrong with them."""
        return (
            any(self._fits(value, right) for right in self.right)
            and self._judge_numbers(value).outcome == "right"
        )

    def can_read(self, value: Any) -> bool:
        """Whether a recorded value has the shape that this question needs."""
        if not isinstance(value, list) or not value:
            return False
        if self.options:
            return all(isinstance(letter, str) and letter in self.options for letter in value)
        return len(value) == len(self.right[0]) and all(
            item is None or (isinstance(item, int | float) and abs(item) < 1e308) for item in value
        )

    def is_near(self, value: list, target: list, slack: float = 1) -> bool:
        """Whether every number is within `slack` times the tolerance of its target."""
        return all(self._close(a, b, slack) for a, b in zip(value, target, strict=True))

    def margin(self, target: float, slack: float = 1) -> float:
        """How far a number may lie from its target."""
        allowed = slack * max(self.relative * abs(target), self.absolute)
        # The last term lets 1e-16 stand for 0, and 1e-40 not stand for 1e-30.
        return allowed + 1e-9 * (abs(target) or 1)

    def usual_slips(self) -> list[tuple[list, str]]:
        """The wrong values that any question invites, each with its message."""
        right = self.right[0]
        slips = [
            ([-number for number in right], "The size is right, but the sign is not."),
            (right[::-1], "The numbers are right, but in reverse order."),
        ]
        if self.kind == "percent":
            message = "That is a proportion. Multiply by 100 for a percentage."
            slips.append(([number / 100 for number in right], message))
        message = "That is 100 times too large. Is it a percentage, or in other units?"
        return [*slips, ([number * 100 for number in right], message)]

    def show(self, value: list) -> str:
        """A value, for people to read."""
        if self.options:
            return " ".join(f"({letter}) {self.options[letter][0]}" for letter in value)
        unit = "%" * (self.kind == "percent")
        shown = ["NaN" if number is None else f"{_trim(number):.12g}{unit}" for number in value[:8]]
        return ", ".join(shown + ["…"] * (len(value) > 8))

    def describe(self, mistake: int) -> str:
        """One of a verdict's mistakes, for the instructor."""
        if self.options:
            return f'Chose "{list(self.options.values())[mistake][0]}"'
        return self.mistakes[mistake][1]

    def _judge_choice(self, letters: list[str]) -> Verdict:
        if wrong := [letter for letter in sorted(set(letters)) if letter not in self.right[0]]:
            reasons = " ".join(self.options[letter][1] for letter in wrong)
            return Verdict("mistake", reasons, tuple(map(list(self.options).index, wrong)))
        if set(letters) != set(self.right[0]):
            return Verdict("wrong", MISSED)
        return Verdict("right", " ".join(self.options[letter][1] for letter in self.right[0]))

    def _judge_numbers(self, value: list) -> Verdict:
        if any(self.is_near(value, right, slack=EXACT) for right in self.right):
            return Verdict("right")
        slips = [i for i, (wrong, _) in enumerate(self.mistakes) if self._fits(value, wrong)]
        if any(self._fits(value, right) for right in self.right):
            # A value rounded so far that it could equally be a known mistake earns nothing.
            return Verdict("wrong", COARSE) if slips else Verdict("right")
        if slips:
            nearest = min(slips, key=lambda i: _distance(value, self.mistakes[i][0]))
            return Verdict("mistake", self.mistakes[nearest][1], (nearest,))
        return Verdict("wrong", self._diagnose(value))

    def _diagnose(self, value: list) -> str:
        if None in value:
            return "It gives NaN or infinity for some inputs. Look for an overflow or a log of 0."
        for wrong, message in self.usual_slips():
            if self._fits(value, wrong):
                return message
        pairs = list(zip(value, self.right[0], strict=True))
        if all(a in coarse_roundings(b) for a, b in pairs):
            return COARSE
        good = sum(self._fits([a], [b]) for a, b in pairs)
        return PARTLY.format(good, len(value)) if good else UNKNOWN

    def _fits(self, value: list, target: list) -> bool:
        return all(
            self._close(a, b) or (self.kind != "function" and _is_rounding(a, b))
            for a, b in zip(value, target, strict=True)
        )

    def _close(self, number: float | None, target: float | None, slack: float = 1) -> bool:
        if number is None or target is None:
            return number is target
        return abs(number - target) <= self.margin(target, slack)


def round_figures(number: float, figures: int) -> float:
    """Round to significant figures, but never beyond whole units."""
    if not number:
        return number
    return round(number, max(0, figures - 1 - math.floor(math.log10(abs(number)))))


def _trim(number: float) -> float:
    """Four figures, or two decimals where that says more, as for a log-likelihood."""
    return round(number, 2) if abs(number) >= 100 else round_figures(number, 4)


@lru_cache(maxsize=256)
def fair_roundings(target: float) -> set[float]:
    """Two significant figures will do, and so will two decimals that lose at most 6%."""
    # A ratio of 1.04 given as 1.0 has lost its whole meaning.
    fewest = 3 if round_figures(target, 2) == 1 else 2
    by_figures = {round_figures(target, figures) for figures in range(fewest, 9)}
    by_places = {round(target, places) for places in range(2, 9)}
    return {number for number in by_figures | by_places if _loses_little(number, target)}


def coarse_roundings(target: float) -> set[float]:
    """Every rounding that leaves something of the number, fair or not."""
    return {round(target, places) for places in range(9)} - {0}


def _is_rounding(number: float | None, target: float) -> bool:
    # Most wrong answers fail the first test, which is much the quicker.
    return number is not None and _loses_little(number, target) and number in fair_roundings(target)


def _loses_little(number: float, target: float) -> bool:
    return abs(number - target) <= 0.06 * abs(target)


def _distance(value: list, target: list) -> float:
    return sum(abs((a or 0) - (b or 0)) for a, b in zip(value, target, strict=True))
