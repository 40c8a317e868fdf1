"""Time `assign` and `grade` for 120, 300 and 1,000 students, as an instructor would type them.

    python benchmarks/large_class.py [CHECKOUT]

CHECKOUT holds an earlier release, which is timed in turn with this one. Each cell gives seconds
on the clock, and then of CPU on all cores. `assign` is run once, and `grade` is the best of three.
Six students' solutions are copied under new ids, each with a written answer of its own. To stand
for shared notebooks, they are then given the cell that holds the whole class's sealed data.
"""

import csv
import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

import matplotlib

HERE = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(HERE / "tests" / "support"))
from students import read, run, save  # noqa: E402

EXERCISES = "3-write-nll,3-minimise,4-rate-ratio,4-summary-table,4-write-it-up"
SIZES = (120, 300, 1000)
ORIGINALS = 6


class Seconds(NamedTuple):
    clock: float
    cpu: float

    def __str__(self) -> str:
        return f"{self.clock:.2f} ({self.cpu:.2f})"


def command(line: str, home: Path, release: Path = HERE) -> Seconds:
    before = os.times()
    subprocess.run(
        [sys.executable, "-m", "islands_glm", *line.split()],
        check=True,
        capture_output=True,
        cwd=home,
        env=os.environ | {"PYTHONPATH": str(release)},
    )
    *_, user, system, clock = (b - a for a, b in zip(before, os.times(), strict=True))
    return Seconds(clock, user + system)


def assign(home: Path, size: int, options: str = "", release: Path = HERE) -> Seconds:
    shutil.rmtree(home / "hw", ignore_errors=True)
    (home / "roster.csv").write_text("".join(f"{number:05d}\n" for number in range(size)))
    line = f"assign --exercises {EXERCISES} --roster roster.csv --out hw {options}"
    return command(line, home, release)


def solve_originals(home: Path, release: Path = HERE) -> list[str]:
    matplotlib.use("agg")
    assign(home, ORIGINALS, release=release)
    return [json.dumps(run(read(path))) for path in sorted(home.glob("hw/solutions/*"))]


def copy_class(source: Path, notebooks: list[str], home: Path, size: int) -> None:
    manifest = read(source / "assignment.json")
    students, rows = [], ["Student,ID,SIS User ID,Section"]
    (home / "hw/keys").mkdir(parents=True)
    for number in range(size):
        original, name = manifest["students"][number % ORIGINALS], f"{number:05d}"
        students.append(original | {"id": name, "file": name, "stamp": f"{number:016x}"})
        rows.append(f"Student,{10**6 + number},{name},A")
        shutil.copy(source / f"keys/{original['file']}.json", home / f"hw/keys/{name}.json")
        text = notebooks[number % ORIGINALS].replace(original["stamp"], students[-1]["stamp"])
        notebook = json.loads(text)
        for cell in notebook["cells"]:
            if cell["metadata"].get("islands_glm_written") == "4-write-it-up":
                cell["source"] += f" Number {number}."
        save(notebook, home / f"inbox/{name}.ipynb")
    save(manifest | {"students": students}, home / "hw/assignment.json")
    (home / "export.csv").write_text("\n".join(rows))


def grade_afresh(home: Path, release: Path = HERE) -> Seconds:
    shutil.rmtree(home / "grades-reports", ignore_errors=True)
    for path in [*home.glob("grades*.csv"), *home.glob("hw/marks*")]:
        path.unlink()
    seconds = command("grade hw inbox", home, release)
    with (home / "grades.csv").open(newline="", encoding="utf-8-sig") as file:
        if not all(row["score"] == row["max_score"] for row in csv.DictReader(file)):
            raise SystemExit("A solution did not earn full marks.")
    return seconds


def time_assigning(home: Path, size: int, earlier: list[Path]) -> dict[str, object]:
    row: dict[str, object] = {"`assign`": assign(home, size)}
    for release in earlier:
        row["Earlier release"] = assign(home, size, release=release)
    row["`--shared`"] = assign(home, size, "--shared")
    row["Shared notebook"] = f"{(home / 'hw/handouts/shared.ipynb').stat().st_size / 1e6:.1f} MB"
    return row


def time_grading(home: Path, earlier: list[Path]) -> dict[str, object]:
    times = defaultdict(list)
    for _ in range(3):
        times["`grade`"].append(grade_afresh(home))
        times["Again"].append(command("grade hw inbox", home))
        times["With `--gradebook`"].append(command("grade hw inbox --gradebook export.csv", home))
        for release in earlier:
            times["Earlier release"].append(grade_afresh(home, release))
            times["Earlier, again"].append(command("grade hw inbox", home, release))
    return {name: min(seconds) for name, seconds in times.items()}


def time_grading_shared(home: Path, sealed: dict) -> Seconds:
    for path in home.glob("inbox/*.ipynb"):
        notebook = read(path)
        save(notebook | {"cells": [sealed, *notebook["cells"]]}, path)
    seconds = grade_afresh(home)
    shutil.rmtree(home)  # with the grader's copies, a thousand take nearly 4 GB
    return seconds


def print_row(size: int, row: dict[str, object]) -> None:
    if size == SIZES[0]:
        print("\n| Students", *row, sep=" | ", end=" |\n")
        print("|--:" * (len(row) + 1) + "|")
    print(f"| {size:,}", *row.values(), sep=" | ", end=" |\n", flush=True)


def main() -> None:
    earlier = [Path(path).resolve() for path in sys.argv[1:2]]
    with tempfile.TemporaryDirectory() as folder:
        home = Path(folder)
        sealed = {}
        for size in SIZES:
            print_row(size, time_assigning(home, size, earlier))
            cells = read(home / "hw/handouts/shared.ipynb")["cells"]
            sealed[size] = max(cells, key=lambda cell: len(cell["source"]))
        notebooks = solve_originals(home, *earlier)  # a folder that both releases can grade
        for size in SIZES:
            copy_class(home / "hw", notebooks, home / str(size), size)
            row = time_grading(home / str(size), earlier)
            row["Shared notebooks"] = time_grading_shared(home / str(size), sealed[size])
            print_row(size, row)


if __name__ == "__main__":
    main()
