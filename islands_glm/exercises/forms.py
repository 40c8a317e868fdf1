"""Turn whatever a student passes as an answer into plain values, or say what is wrong with it."""

import math
import re
import warnings
from dataclasses import dataclass, field
from typing import Any

import numpy as np

# What a notebook keeps of one answer: {"value": [...]}, {"problem": "..."}, or {} for a blank.
Entry = dict[str, Any]


@dataclass
class Form:
    """The shape of an answer. It gives nothing away, so a handout may hold it.

    `size` counts the numbers wanted, or the options on offer. `probes` holds the arguments
    of each call that a function is put through.
    """

    kind: str
    size: int = 1
    probes: list[list] = field(default_factory=list)

    def read(self, given: Any) -> Entry:
        """Reduce an answer to something that JSON can hold."""
        if _is_blank(given):
            return {}
        try:
            if self.kind == "function":
                values: list = self._call(given)
            elif self.kind in ("choice", "choices"):
                values = self._letters(given)
            else:
                values = self._numbers(given)
        except ValueError as error:
            return {"problem": str(error)}
        return {"value": values} if values else {}

    def _numbers(self, given: Any) -> list[float]:
        numbers = flatten(given, percent=self.kind == "percent")
        if len(numbers) != self.size:
            wanted = "one number" if self.size == 1 else f"a list of {self.size} numbers"
            raise ValueError(f"Give {wanted}; this holds {len(numbers)}.")
        if not all(map(math.isfinite, numbers)):
            raise ValueError("This is NaN or infinite. Look for a log of 0 or a missing value.")
        return numbers

    def _letters(self, given: Any) -> list[str]:
        offered = [chr(ord("a") + place) for place in range(self.size)]
        items = given if isinstance(given, list | tuple | set) else [given]
        words = re.findall(r"\w+", " ".join(map(str, items)).lower())
        letters = sorted({letter for word in words if word != "and" for letter in word})
        if not letters or not set(letters) <= set(offered):
            raise ValueError(f'Give a letter from "a" to "{offered[-1]}", in quotation marks.')
        if self.kind == "choice" and len(letters) > 1:
            raise ValueError("Choose just one letter.")
        return letters

    def try_out(self, function: Any) -> list:
        """What a function returns at each probe."""
        results = []
        for probe in self.probes:
            arguments = [np.array(item) if isinstance(item, list) else item for item in probe]
            try:
                with warnings.catch_warnings(action="ignore"):
                    results.append(function(*arguments))
            except Exception as error:
                shown = ", ".join(map(repr, probe))[:200]
                raise ValueError(
                    f"Called with ({shown}), it raised {type(error).__name__}: {error}"[:500]
                ) from None
        return results

    def _call(self, function: Any) -> list[float | None]:
        if not callable(function):
            raise ValueError("Give the function itself: its name, with no brackets after it.")
        results = self.try_out(function)
        if all(result is ... for result in results):
            return []
        if all(result is None for result in results):
            raise ValueError("The function returns nothing. Does it end with `return`?")
        numbers = [number for result in results for number in flatten(result)]
        if self.size and len(numbers) != self.size:
            raise ValueError(
                f"{len(self.probes)} trial calls should give {self.size} numbers in all, but gave "
                f"{len(numbers)}. Is a sum missing, or is there one too many?"
            )
        return [number if math.isfinite(number) else None for number in numbers]


def flatten(given: Any, *, percent: bool = False) -> list[float]:
    """The numbers in a scalar, a string, an array, a Series, a DataFrame or lists of those."""
    if isinstance(given, str):
        text = given.strip().replace("−", "-")
        try:
            number = float(text.removesuffix("%"))
        except ValueError:
            raise ValueError(f"{given[:40]!r} is not a number such as 1.25.") from None
        # Moving the point in the text keeps 35.1% as 0.351, which division would not.
        return [float(f"{number / 100:.15g}") if text.endswith("%") and not percent else number]
    if hasattr(type(given), "__array__"):
        given = np.asarray(given).ravel().tolist()
    if isinstance(given, list | tuple | range):
        return [number for item in given for number in flatten(item, percent=percent)]
    try:
        return [float(given)]
    except OverflowError:
        return [math.inf]
    except TypeError:
        found = "a gap (...)" if given is ... else f"a {type(given).__name__}"
        raise ValueError(f"A number is wanted here, not {found}.") from None


def _is_blank(given: Any) -> bool:
    if isinstance(given, list | tuple):
        return all(map(_is_blank, given))
    return given is None or given is ... or (isinstance(given, str) and not given.strip(". "))
