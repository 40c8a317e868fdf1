"""One progress bar for assigning and for grading."""

import sys
from collections.abc import Iterable

from tqdm import tqdm


def progress[Step](steps: Iterable[Step], total: int, doing: str) -> Iterable[Step]:
    """Show progress on standard error. A log file gets it only every few seconds."""
    return tqdm(
        steps,
        total=total,
        desc=doing,
        bar_format="{desc} {n}/{total} |{bar:20}| {remaining} left",
        mininterval=0.1 if sys.stderr.isatty() else 3,
    )
