"""Readouts that do not round a small chance to nothing, or a large one to certainty."""

from typing import Any

import numpy as np

from ..interactive import Words

PERCENT = "{}{:.1%}"


def percent(chance: Any) -> tuple[Words, Any]:
    """The two values for PERCENT, which then reads "12.3%", "under 0.1%" or "over 99.9%"."""
    tiny, huge = (chance > 0) & (chance < 0.001), (chance > 0.999) & (chance < 1)
    words = Words(np.where(tiny, 1, np.where(huge, 2, 0)), ["", "under ", "over "])
    return words, np.where(tiny, 0.001, np.where(huge, 0.999, chance))
