"""A key as a table of comparisons, from which a web page gives the verdicts of `Key.judge`."""

from itertools import combinations
from typing import Any

from .judging import COARSE, EXACT, PARTLY, UNKNOWN, Key, Verdict, coarse_roundings, fair_roundings
from .wording import inline_html

# The table for "choose all that apply" doubles with each option.
MOST_OPTIONS = 8


def choice_table(key: Key) -> dict[str, dict]:
    """The verdict on each possible choice, under its letters in order."""
    letters = sorted(key.options)
    most = len(letters) if key.kind == "choices" else 1
    if most > MOST_OPTIONS:
        raise ValueError(f"'{key.ask}' has {most} options. A page can mark {MOST_OPTIONS}.")
    return {
        "".join(chosen): _as_shown(key.judge({"value": list(chosen)}))
        for size in range(1, most + 1)
        for chosen in combinations(letters, size)
    }


def number_table(key: Key) -> dict[str, list]:
    """The `targets` that an answer is held against, and the `rules` that follow from them.

    A target has, for each number of the answer, its centre, the margin allowed round it, and then
    any roundings that count as well. A rule holds when the answer fits each target that it lists:
    in all its numbers, or in `least` of them. The first rule that holds gives the verdict, except
    that of several mistakes the nearest is named.
    """
    targets: list[list] = []
    rules: list[dict[str, Any]] = []

    def target(numbers: list[list[float]]) -> int:
        if numbers not in targets:
            targets.append(numbers)
        return targets.index(numbers)

    def near(value: list[float]) -> int:
        return target([_range(n, key.margin(n), fair_roundings(n)) for n in value])

    def rule(fits: list[int], outcome: str, message: str = "", **more: int) -> None:
        rules.append({"fits": fits, **_as_shown(Verdict(outcome, message)), **more})

    for value in key.right:
        rule([target([[n, key.margin(n, EXACT)] for n in value])], "right")
    for value in key.right:
        for wrong, _ in key.mistakes:
            if _overlap(targets[near(value)], targets[near(wrong)]):
                rule([near(value), near(wrong)], "wrong", COARSE)
    for value in key.right:
        rule([near(value)], "right")
    for wrong, message in key.mistakes:
        rule([near(wrong)], "mistake", message)
    for wrong, message in key.usual_slips():
        if wrong != key.right[0]:
            rule([near(wrong)], "wrong", message)
    right = key.right[0]
    # Nothing lies within a negative margin, so only the roundings count.
    rule([target([_range(n, -1, coarse_roundings(n)) for n in right])], "wrong", COARSE)
    for good in reversed(range(1, len(right))):
        rule([near(right)], "wrong", PARTLY.format(good, len(right)), least=good)
    rule([], "wrong", UNKNOWN)
    return {"targets": targets, "rules": rules}


def _range(centre: float, margin: float, roundings: set[float]) -> list[float]:
    return [centre, margin, *sorted(n for n in roundings if abs(n - centre) > margin)]


def _overlap(first: list[list[float]], second: list[list[float]]) -> bool:
    """Whether one answer might fit both targets. It errs towards yes, which costs only bytes."""

    def reach(centre: float, margin: float, *roundings: float) -> float:
        return max([margin, *(abs(number - centre) for number in roundings)])

    pairs = zip(first, second, strict=True)
    return all(abs(a[0] - b[0]) <= 2 * (reach(*a) + reach(*b)) for a, b in pairs)


def _as_shown(verdict: Verdict) -> dict[str, str]:
    return {"outcome": verdict.outcome, "html": inline_html(verdict.for_student())}
