"""How often `ig.read_table` stops at a clean sheet, and whether it ever changes one."""

import sys
import tempfile
from pathlib import Path

import islands_glm as ig

sys.path.append(str(Path(__file__).parents[1] / "tests" / "support"))
from sheets import clean_sheet

USED = ["kind", "warmth", "count"]


def outcome(seed: int, size: int, path: Path) -> str:
    """Whether one simulated sheet was read whole, stopped at, or changed."""
    sheet = clean_sheet(seed, size)
    sheet.to_csv(path, index=False)
    try:
        table = ig.read_table(path, columns=USED)
    except ValueError as error:
        print(f"seed {seed}, {size} rows: {error}", file=sys.stderr)
        return "stopped"
    same = table.fillna(0).to_numpy().tolist() == sheet[USED].fillna(0).to_numpy().tolist()
    return "whole" if same else "changed"


def main(sheets: int) -> None:
    """Print the table."""
    print("| Rows | Sheets | Stopped | Changed |\n|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as folder:
        for size in (6, 12, 24, 100):
            found = [outcome(seed, size, Path(folder, "sheet.csv")) for seed in range(sheets)]
            print(f"| {size} | {sheets:,} | {found.count('stopped')} | {found.count('changed')} |")


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 1000)
