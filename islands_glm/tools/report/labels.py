"""Put a category's labels in the order in which a reader expects them."""

import re

MONTHS = "january february march april may june july august september october november december"
DAYS = "monday tuesday wednesday thursday friday saturday sunday"
SEQUENCES = [
    ["none", "low", "medium", "moderate", "high"],
    *([word[:cut] for word in words.split()] for words in (MONTHS, DAYS) for cut in (None, 3)),
]
NUMBER = re.compile(r"((?:(?<!\w)-)?\d+(?:\.\d+)?)")
BELOW = ("<", "<=", "≤", "under", "below", "less than", "up to")
ABOVE = (">", ">=", "≥", "over", "above", "more than")


def natural_order(labels: list[str]) -> list[str]:
    """Sort labels by their numbers, by the calendar, or else by the alphabet.

    >>> natural_order([">35", "25-29", "<25", "30-35"])
    ['<25', '25-29', '30-35', '>35']
    """
    for sequence in SEQUENCES:
        if all(label.casefold() in sequence for label in labels):
            return sorted(labels, key=lambda label: sequence.index(label.casefold()))
    return sorted(labels, key=_place)


def _place(label: str) -> tuple[str, list[float], str]:
    opening, *rest = NUMBER.split(label)
    word, numbers = opening.strip().casefold(), [float(number) for number in rest[::2]]
    side = (word in ABOVE) - (word in BELOW) if numbers else 0
    if side:  # "<25" comes before "25-29", and ">35" after "35"
        return "", [numbers[0], side * float("inf")], label
    return opening, [*numbers, 0.0], label
