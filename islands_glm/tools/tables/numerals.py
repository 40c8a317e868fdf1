"""What one cell could mean as a number."""

import math
import re

_PLAIN = re.compile(r"-?\d+(\.(?!\d{3}$)\d+)?")
_NUMBER = {
    mark: re.compile(
        rf"[+-]?((\d+|[1-9]\d{{0,2}}([{other} ']\d{{3}})+)([{mark}]\d*)?|[{mark}]\d+)"
        r"([eE]([+-]?\d{1,2}|-\d{3}))?( ?%)?"
    )
    for mark, other in (".,", ",.")
}
_SIGNS = str.maketrans("−–－’．，", "---'.,")


def readings(cell: str) -> tuple[float, float]:
    """A cell's value if the decimal mark is a point, and if it is a comma; NaN for none."""
    if _PLAIN.fullmatch(cell):
        return float(cell), math.nan if "." in cell else float(cell)
    cell = cell.translate(_SIGNS)
    point, comma = (
        float(re.sub(f"[{other} '%]", "", cell).replace(mark, "."))
        if _NUMBER[mark].fullmatch(cell)
        else math.nan
        for mark, other in (".,", ",.")
    )
    return point, comma


def is_number(cell: str) -> bool:
    """Whether a cell can be read as a number under either decimal mark."""
    return not all(map(math.isnan, readings(cell.strip())))
