"""An instructor's own data, and how often a classmate's answer passes."""

import datetime
import shutil

import numpy as np
import pandas as pd
import pytest
from students import read

from islands_glm.cli import main
from islands_glm.exercises.judging import Key
from islands_glm.exercises.literals import literal
from islands_glm.exercises.versions import load
from islands_glm.tools.classroom.validation import copying_rate

DAYS = pd.to_datetime(["2026-03-01 10:30", None, "2026-07-01 00:00"]).as_unit("ns")


def write_exercise(home, sample_text, name):
    (home / "mine/data").mkdir(parents=True)
    rows = "".join(f"2026-05-{day:02d},{day**2}\n" for day in range(1, 29))
    for folder in (home / "mine/data", home):
        (folder / "nests.csv").write_text(f"day,eggs\n{rows}")
    data = f'nests = own(pd.read_csv({name}, parse_dates=["day"]))\ncounts = nests["eggs"]'
    text = sample_text.replace("counts = rng.integers(10, 1000, 5)", data)
    (home / "mine/mine.md").write_text(text)
    (home / "roster.csv").write_text("a1\n")
    return ["assign", "--private=mine/mine.md", "--roster=roster.csv", "--out=hw"]


def test_a_data_file_is_found_and_travels(tmp_path, sample_text, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert main(write_exercise(tmp_path, sample_text, '"data/nests.csv"')) == 0
    assert main(["exercises", "--check", "--private=mine/mine.md", "--students=5"]) == 0
    assert "A classmate's answer passes: mean" in capsys.readouterr().out
    shutil.rmtree("mine")
    (tmp_path / "hw").rename("moved")
    (tmp_path / "roster.csv").write_text("b2\n")
    assert main(["assign", "--add", "--roster=roster.csv", "--out=moved"]) == 0
    names = {}
    exec(read(tmp_path / "moved/handouts/b2.ipynb")["cells"][3]["source"], names)
    nests = names["nests"]
    assert len(nests) == 21 and (nests["day"].dt.day ** 2 == nests["eggs"]).all()


@pytest.mark.parametrize("name", ['"../nests.csv"', '"data/" + "nests.csv"', '"nests.csv"'])
def test_a_file_that_would_not_travel_is_refused(tmp_path, sample_text, monkeypatch, capsys, name):
    monkeypatch.chdir(tmp_path)
    assert main(write_exercise(tmp_path, sample_text, name)) == 2
    assert "beside the exercise" in capsys.readouterr().err


def test_dates_and_gaps_come_through_a_handout_unchanged():
    table = pd.DataFrame(
        {
            "day": DAYS,
            "zoned": DAYS.tz_localize("Europe/London"),
            "span": DAYS - DAYS[0],
            "month": DAYS.to_period("M"),
            "date": [datetime.date(2026, 3, day) for day in (1, 2, 3)],
            "eggs": pd.array([1, None, 3], dtype="Int64"),
            "size": pd.Categorical(list("sls"), categories=list("sl"), ordered=True),
        },
        index=DAYS,
    )
    pd.testing.assert_frame_equal(load({"x": literal(table)})["x"], table)
    for value in (DAYS[0], datetime.time(9, 30), np.datetime64("2026-03-01"), DAYS.to_numpy()):
        np.testing.assert_equal(load({"x": literal(value)})["x"], value)


def test_a_copier_rounds_as_best_suits_them():
    keys = [Key("number", "", [[value]], relative=0.005) for value in (1.21, 1.24, 1.18, 3.0)]
    assert copying_rate(keys) == 6 / 12  # the first three are all 1.2
