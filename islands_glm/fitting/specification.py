"""The arguments of `ig.fit`, checked."""

import sys
from collections import ChainMap
from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any

from ..families import FAMILIES, Family
from ..messages import suggest

WEIGHTS = (
    "If a column says how often each row occurred, name it with frequency='column'. If the "
    "response is a rate, model the count and name the effort with exposure='column'. Survey "
    "weights are not supported: use R's survey package."
)
ELSEWHERE = dict.fromkeys(["weights", "freq_weights", "var_weights"], WEIGHTS) | {
    "offset": "Name the column of time, area or effort with exposure='column'. Give the effort "
    "itself: ig.fit takes its log."
}


def callers_names() -> Mapping[str, Any]:
    """Return the variables of whoever called the caller: a formula may use their functions."""
    frame = sys._getframe(2)
    return ChainMap(frame.f_locals, frame.f_globals)


def refuse_other_options(options: Mapping[str, Any]) -> None:
    """Say what to write in place of an option that other software has."""
    for name in options:
        if name in ELSEWHERE:
            raise ValueError(f"ig.fit has no {name}=. {ELSEWHERE[name]}")
        known = ["data", *(field.name for field in fields(Specification))]
        if name not in known:
            raise ValueError(f"ig.fit has no argument '{name}'. {suggest(name, known)}")


def find_family(family: str | Family) -> Family:
    """Return the family that a name stands for."""
    if isinstance(family, Family):
        return family
    if not isinstance(family, str) or family not in FAMILIES:
        raise ValueError(f"Unknown family {family!r}. Choose from: {', '.join(FAMILIES)}.")
    return FAMILIES[family]


@dataclass(frozen=True)
class Specification:
    """What to fit."""

    formula: str
    family: Family
    zero: str | None = None
    exposure: str | None = None
    robust: bool = False
    cluster: str | None = None
    jackknife: bool = True
    frequency: str | None = None

    def __post_init__(self) -> None:
        if not isinstance(self.formula, str):
            raise ValueError("The formula comes first, as text: ig.fit('y ~ x', data).")
        if self.zero is not None and not self.family.zero_prefix:
            raise ValueError(
                f"The family '{self.family.name}' has no zero part. Leave out zero=, or choose "
                "zip, zinb, hurdle_poisson or hurdle_negbin."
            )
        if not isinstance(self.zero, str | None):
            raise ValueError("zero= takes a formula as text, such as zero='~ site'.")
        for name in ("exposure", "cluster", "frequency"):
            if not isinstance(getattr(self, name), str | None):
                raise ValueError(
                    f"{name}= takes the name of one column. Put the values in the data, and pass "
                    "that column's name."
                )
        if self.robust not in (True, False):
            raise ValueError("robust= is True or False. For groups, pass cluster='column'.")
