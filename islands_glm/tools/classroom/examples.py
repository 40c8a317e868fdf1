"""One call at which a student's function goes wrong, for their feedback."""

from itertools import accumulate
from typing import NamedTuple

from islands_glm.exercises.judging import Key

MOST_SHOWN = 12


class Example(NamedTuple):
    """A call that can be pasted into the notebook, what it gave and what it should give."""

    call: str
    gave: str
    wanted: str


def failing_example(name: str, key: Key, probes: list[list], given: list) -> Example | None:
    """The first probe whose values are wrong. `given` has all the probes' values in a row."""
    right = key.right[0]
    # A function gives one number a call, or one for each element, or always the same few.
    longest = [max((len(a) for a in probe if isinstance(a, list)), default=1) for probe in probes]
    choices = [[1] * len(probes), longest, [len(right) // (len(probes) or 1)] * len(probes)]
    sizes = next((sizes for sizes in choices if sum(sizes) == len(right)), [])
    for probe, size, end in zip(probes, sizes, accumulate(sizes), strict=False):
        gave, wanted = given[end - size : end], right[end - size : end]
        if not key.is_near(gave, wanted):
            arguments = (f"np.array({a!r})" if isinstance(a, list) else repr(a) for a in probe)
            first = next(i for i in range(size) if not key.is_near([gave[i]], [wanted[i]]))
            start = first if first >= MOST_SHOWN else 0
            call = f"{name}({', '.join(arguments)})" + f"[{start}:]" * bool(start)
            return Example(call, _show(gave[start:]), _show(wanted[start:]))
    return None


def _show(values: list) -> str:
    shown = ["NaN or infinity" if value is None else f"{value:.7g}" for value in values]
    return ", ".join(shown[:MOST_SHOWN] + ["…"] * (len(shown) > MOST_SHOWN))
