"""Time `assign` and `grade` for classes of 30 and 300, against running notebooks with nbclient.

Both commands are timed whole, as an instructor would type them. nbclient, which nbgrader and Otter
must wait for, runs a sample of the same submissions. The rest are run in this process.

With `--assign`, time only `assign`, for classes of 120, 300 and 1,000. A folder after it names a
checkout of another release, which is timed in turn with this one.
"""

import csv
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import matplotlib
import nbclient
import nbformat

sys.path.insert(0, str(Path(__file__).parents[1] / "tests" / "support"))
from students import read, run, save

EXERCISES = "3-write-nll,3-minimise,4-rate-ratio,4-summary-table,4-write-it-up"
SAMPLE = 3


def command(*arguments: object) -> float:
    start = time.perf_counter()
    line = [sys.executable, "-m", "islands_glm", *map(str, arguments)]
    subprocess.run(line, check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - start


def execute(path: Path) -> float:
    start = time.perf_counter()
    notebook = nbformat.read(path, as_version=4)
    nbclient.execute(notebook)
    nbformat.write(notebook, path)
    return time.perf_counter() - start


def measure(home: Path, size: int) -> str:
    roster, hw, inbox, out = (home / name for name in ("roster.csv", "hw", "inbox", "grades.csv"))
    roster.write_text("student_id\n" + "".join(f"{number:05d}\n" for number in range(size)))
    assigning = command("assign", "--exercises", EXERCISES, "--roster", roster, "--out", hw)
    for path in (hw / "solutions").iterdir():
        save(run(read(path)), inbox / path.name)
    peer = statistics.median(execute(path) for path in sorted(inbox.iterdir())[:SAMPLE])
    grading = statistics.median(command("grade", hw, inbox, "--out", out) for _ in range(3))
    with out.open(newline="") as file:
        full_marks = sum(row["score"] == row["max_score"] for row in csv.DictReader(file))
    if full_marks != size:
        raise SystemExit(f"Only {full_marks} of {size} solutions earned full marks.")
    each = grading / size
    return (
        f"| {size} | {assigning:.1f} s | {grading:.2f} s | {each * 1000:.1f} ms "
        f"| {peer * 1000:,.0f} ms | {peer / each:,.0f}× |"
    )


def assigning(size: int, *options: str, release: Path = Path(__file__).parents[1]) -> str:
    """The time on the clock and on all cores, and the size of any shared notebook."""
    with tempfile.TemporaryDirectory() as home:
        Path(home, "roster.csv").write_text("".join(f"{number:05d}\n" for number in range(size)))
        line = [sys.executable, "-m", "islands_glm", "assign", "--exercises", EXERCISES, *options]
        before = os.times()
        subprocess.run(
            [*line, "--roster", "roster.csv", "--out", "hw"],
            check=True,
            capture_output=True,
            cwd=home,
            env=os.environ | {"PYTHONPATH": str(release.resolve())},
        )
        *_, user, system, clock = (b - a for a, b in zip(before, os.times(), strict=True))
        sizes = [
            f", {p.stat().st_size / 1e6:.1f} MB" for p in Path(home).glob("hw/handouts/shared*")
        ]
    return f"{clock:.1f} s ({user + system:.1f} s of CPU){''.join(sizes)}"


def main() -> None:
    if "--assign" in sys.argv:
        for size in (120, 300, 1000):
            others = [assigning(size, release=Path(other)) for other in sys.argv[2:]]
            print(
                size, assigning(size), assigning(size, "--shared"), *others, sep=" | ", flush=True
            )
        return
    matplotlib.use("agg")
    rows = []
    for size in (30, 300):
        with tempfile.TemporaryDirectory() as home:
            rows.append(measure(Path(home), size))
    print("| Students | `assign` | `grade` | `grade`, each | nbclient, each | Faster by |")
    print("|--:|--:|--:|--:|--:|--:|", *rows, sep="\n")


if __name__ == "__main__":
    main()
