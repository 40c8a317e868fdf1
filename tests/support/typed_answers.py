"""Answers that a reader might give to a question, to try on the page and in Python alike."""

import math
import random
from itertools import combinations

from islands_glm.exercises.judging import EXACT


def typed_answers(key):
    """Lists of what stands in each box, or of the letters chosen."""
    if key.options:
        letters = sorted(key.options)
        most = len(letters) if key.kind == "choices" else 1
        return [list(some) for size in range(most + 1) for some in combinations(letters, size)]
    rng = random.Random(key.ask)
    known = [*key.right, *(value for value, _ in key.mistakes)]
    right = key.right[0]
    slips = [[n * factor for n in right] for factor in (-1, 100, 0.01)] + [right[::-1]]
    answers = [[text] * len(right) for text in ("", "0", "1", "-1", "1e-300", "1e300")]
    for value in known + slips:
        spellings = [_spellings(key, number) for number in value]
        answers += map(list, zip(*spellings, strict=True))
        if len(value) > 1:
            answers += [[rng.choice(each) for each in spellings] for _ in range(30)]
    # Halfway between two values, the nearer mistake changes.
    for first, second in combinations(known, 2):
        pairs = list(zip(first, second, strict=True))
        answers += [[repr(a + share * (b - a)) for a, b in pairs] for share in (0.49, 0.51)]
        answers.append([repr(rng.choice(pair)) for pair in pairs])
    return [list(answer) for answer in dict.fromkeys(map(tuple, answers))]


def _spellings(key, number):
    """The number, rounded and cut short in many ways, and on both sides of each end."""
    texts = [repr(number), f"{number:.4g}%", f"{100 * number:.3g}%", f"{number:.3e}"]
    texts += [f"{number:.{figures}g}" for figures in range(1, 7)]
    texts += [f"{number:.{places}f}" for places in range(6)]
    texts += [repr(math.trunc(number * 10**places) / 10**places) for places in range(4)]
    for margin in (key.margin(number), key.margin(number, EXACT)):
        for end in (number - margin, number + margin):
            texts += map(repr, [math.nextafter(end, -math.inf), end, math.nextafter(end, math.inf)])
    return texts
