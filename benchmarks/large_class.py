"""Time `grade` for 120 and 1,000 students, in seconds of CPU: the best of three runs.

Six students' solutions are copied under new ids, each with a written answer of its own. A folder
given as an argument is a checkout of an earlier release, which then assigns the work and is timed
in turn with this one.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

import matplotlib

HERE = Path(__file__).parents[1]
sys.path.insert(0, str(HERE / "tests" / "support"))
from students import read, run, save  # noqa: E402

EXERCISES = "3-write-nll,3-minimise,4-rate-ratio,4-summary-table,4-write-it-up"
ORIGINALS = 6


def command(line: str, home: Path, release: Path) -> float:
    before = os.times()
    subprocess.run(
        [sys.executable, "-m", "islands_glm", *line.split()],
        check=True,
        capture_output=True,
        cwd=home,
        env=os.environ | {"PYTHONPATH": str(release.resolve())},
    )
    return sum(os.times()[2:4]) - sum(before[2:4])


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


def measure(home: Path, releases: list[Path]) -> dict[str, float]:
    times = defaultdict(list)
    for release in releases * 3:
        shutil.rmtree(home / "grades-reports", ignore_errors=True)
        for path in [*home.glob("grades*.csv"), *home.glob("hw/marks*")]:
            path.unlink()
        runs = {"first": "", "again": ""}
        runs |= {"export": "--gradebook export.csv"} if release == HERE else {}
        for name, options in runs.items():
            seconds = command(f"grade hw inbox {options}", home, release)
            times[f"{release.name}, {name}"].append(seconds)
    return {name: round(min(seconds), 2) for name, seconds in times.items()}


def main() -> None:
    matplotlib.use("agg")
    releases = [HERE, *map(Path, sys.argv[1:])]
    with tempfile.TemporaryDirectory() as folder:
        home = Path(folder)
        (home / "roster.csv").write_text("".join(f"{n:05d}\n" for n in range(ORIGINALS)))
        command(f"assign --exercises {EXERCISES} --roster roster.csv --out hw", home, releases[-1])
        notebooks = [json.dumps(run(read(path))) for path in sorted(home.glob("hw/solutions/*"))]
        for size in (120, 1000):
            copy_class(home / "hw", notebooks, home / str(size), size)
            print(size, measure(home / str(size), releases), flush=True)


if __name__ == "__main__":
    main()
