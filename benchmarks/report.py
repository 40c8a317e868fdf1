"""Time a whole report, from a CSV file to the page, at 100, 10,000 and a million rows.

The peers do a part of the job each: pandas reads the clean file with no checks, and statsmodels
fits two of the report's eight models, with no diagnostics or plots.
"""

import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import pandas as pd
import statsmodels.formula.api as smf

import islands_glm as ig

FORMULA = "number_of_predation_events ~ hormone_level_change + sex"


def seconds(job: Callable[[], object]) -> str:
    """How much CPU time a job takes."""
    start = time.process_time()
    job()
    return f"{time.process_time() - start:.3g} s"


def with_statsmodels(path: Path) -> None:
    """Read the file, and fit Poisson and negative binomial regressions."""
    data = pd.read_csv(path)
    for model in (smf.poisson, smf.negativebinomial):
        model(FORMULA, data).fit(disp=False, maxiter=200)


def measure(rows: int, folder: Path) -> list[str]:
    """One row of the table."""
    sheet, page = folder / "island.csv", folder / "report.html"
    ig.simulate_island(rows, seed=1, alpha=0.5, never_hunt=0.2).to_csv(sheet, index=False)
    return [
        f"{rows:,}",
        seconds(lambda: ig.report(sheet, FORMULA, out=page)),
        f"{page.stat().st_size / 1000:,.0f} kB",
        seconds(lambda: ig.read_table(sheet)),
        seconds(lambda: pd.read_csv(sheet)),
        seconds(lambda: with_statsmodels(sheet)),
    ]


def main() -> None:
    """Print the table."""
    print("| Rows | Whole report | Page | ig.read_table | pd.read_csv | statsmodels, two fits |")
    print("|" + "---:|" * 6)
    with tempfile.TemporaryDirectory() as folder:
        measure(100, Path(folder))  # imports and fonts load once, and are not counted
        for rows in (100, 10_000, 1_000_000):
            print("|", " | ".join(measure(rows, Path(folder))), "|", flush=True)


if __name__ == "__main__":
    main()
