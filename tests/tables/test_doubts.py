"""No observation is lost, no summary or code is taken for one, and a clean table is left alone."""

import ast
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sheets import clean_sheet

import islands_glm as ig

DATA = sorted((Path(__file__).parents[2] / "data").glob("*.csv"))
USED = ["habitat", "depth", "count"]
RNG = np.random.default_rng(1)
PLOTS = pd.DataFrame(
    {
        "plot": [f"P{i}" for i in range(24)],
        "habitat": np.repeat(["forest", "field", "marsh"], 8),
        "depth": RNG.uniform(1, 9, 24).round(1),
        "count": RNG.poisson(6, 24),
    }
)
HEADER, *LINES = PLOTS.to_csv(index=False, lineterminator="\n").splitlines(keepends=True)
BODY, TOTAL = "".join(LINES), PLOTS["count"].sum()
SUMS = PLOTS.groupby("habitat", sort=False)["count"].sum()


@pytest.fixture
def read(tmp_path):
    def read(content, **options):
        text = content if isinstance(content, str) else content.to_csv(index=False)
        (tmp_path / "sheet.csv").write_text(text, encoding="utf-8", newline="")
        return ig.read_table(tmp_path / "sheet.csv", **options)

    return read


def block(line, stale=0):
    return "".join(line.format(name, total - stale) + "\n" for name, total in SUMS.items())


def between(line, stale=0):
    totals = block(line, stale).splitlines(keepends=True)
    return "".join("".join(LINES[8 * i : 8 * i + 8]) + totals[i] for i in range(3))


DOUBTFUL = {
    "stale total": BODY + f"Total,all,5.0,{TOTAL - 9}\n",
    "stale total with no label": BODY + f",,,{TOTAL - 9}\n",
    "stale total on top": f"All plots,any,5.0,{TOTAL - 9}\n" + BODY,
    "total on top": f"All plots,,5.0,{TOTAL}\n" + BODY,
    "total with no label": BODY + f",,,{TOTAL}\n",
    "total in another language": BODY + f"Yhteensä,kaikki,5.0,{TOTAL}\n",
    "total labelled in the second column": BODY + f"P24,Total,5.0,{TOTAL - 9}\n",
    "mean with no label": BODY + f",,{PLOTS['depth'].mean():.1f},{TOTAL / 24:.1f}\n",
    "statistics": BODY + "Mean,all,5,6\nSD,all,2,2\nMax,all,9,11\n",
    "block under a heading": BODY + "\nTotals by habitat\n" + block("x,{},5.0,{}", 3),
    "block on top": block(",{},,{}") + BODY,
    "block with no heading": BODY + block(",{},5.0,{}"),
    "block with every cell filled": BODY + block("x,{},5.0,{}"),
    "block and a grand total": BODY + block(",{},5.0,{}") + f"Total,,,{TOTAL}\n",
    "stale block set apart": BODY + "\n" + block(",{},5.0,{}", 30),
    "stale block with no ids": BODY + block(",{},5.0,{}", 30),
    "stale total in another language": BODY + f"Razem,,5.0,{TOTAL - 9}\n",
    "labelled block": BODY + block("Total,{},5.0,{}"),
    "subtotals with no label": between(",,,{1}"),
    "stale subtotals": between("Total,{},5.0,{}", 3),
    "stale subtotals by name": between("Total {0},{0},5.0,{1}", 3),
    "note with numbers": BODY + "Note: rain on 3, 4, 5, 6\n",
}


@pytest.mark.parametrize("columns", [None, USED], ids=["all", "named"])
@pytest.mark.parametrize("form", DOUBTFUL)
def test_a_possible_summary_stops_the_read_and_the_cure_works(read, form, columns):
    with pytest.raises(ValueError, match="There may be a total") as error:
        read(HEADER + DOUBTFUL[form], columns=columns)
    rows = ast.literal_eval(re.search(r"rows=(.*?) \(--rows", str(error.value))[1])
    table = read(HEADER + DOUBTFUL[form], columns=columns, rows=rows)
    assert table[USED].to_numpy().tolist() == PLOTS[USED].to_numpy().tolist()


def test_totals_as_a_category_of_a_long_table(read):
    wide = pd.DataFrame(np.random.default_rng(0).poisson(9, (12, 2)), columns=["F", "M"])
    long = wide.assign(Total=wide.sum(axis=1)).stack().rename_axis(["site", "sex"])
    for order in ("site", "sex"):
        with pytest.raises(ValueError, match="may be a total"):
            read(long.reset_index(name="count").sort_values(order, kind="stable"))


def test_rows_have_the_last_word(read):
    text = HEADER + BODY + f"Total,all,,{TOTAL}\n"
    assert [len(read(text, rows=rows)) for rows in (None, (2, 99), (2, 26))] == [24, 24, 25]
    table = read(text, rows=[(3, 10), (12, 25)])
    assert list(table.attrs["left_out"]) == [2, 11, 26]
    assert table["count"].tolist() == PLOTS["count"].drop([0, 9]).tolist()


@pytest.mark.parametrize("columns", [None, ["count", "depth"]])
def test_rows_choose_a_second_table_with_its_own_header(read, columns):
    table = read(HEADER + BODY + "\ncount,depth\n1,2.5\n3,4.5\n", rows=(28, 29), columns=columns)
    assert table.to_dict("list") == {"count": [1, 3], "depth": [2.5, 4.5]}


@pytest.mark.parametrize(
    ("rows", "message"),
    [((1, 24), "start below"), ((40, 50), "no rows"), ((9, 3), "first and last"), (7, "first")],
)
def test_impossible_rows(read, rows, message):
    with pytest.raises(ValueError, match=message):
        read(PLOTS, rows=rows)


@pytest.mark.parametrize(
    ("code", "times"), [(-99, 1), (-99.9, 2), (-999, 1), (-9999, 3), (999, 1), (99, 2), (-9, 2)]
)
def test_a_possible_code_stops_the_read_until_it_is_settled(read, code, times):
    data = PLOTS.assign(warmth=np.linspace(5, 25, 24).round(1))
    data.loc[3 : 2 + times, "warmth"] = code
    with pytest.raises(ValueError, match=rf"'warmth' .* in rows? 5.*missing=\[{code}\]"):
        read(data)
    european = data.to_csv(index=False, sep=";", decimal=",")
    for content in (data, european):
        assert read(content, missing=[code])["warmth"].isna().sum() == times
    for real in ([], {"Warmth": []}):
        assert read(data, missing=real)["warmth"].tolist() == data["warmth"].tolist()


def test_one_code_neither_hides_nor_settles_another(read):
    data = PLOTS.assign(warmth=[-99, -999, *range(5, 27)])
    for missing, other in [([-99], "-999"), ([-999], "-99"), ({"depth": []}, "-999")]:
        with pytest.raises(ValueError, match=f"'{other}'"):
            read(data, missing=missing)


def test_codes_by_column_and_in_words(read):
    table = read("a,b\n99,99\n30,lost\n70,5\n", missing={"b": [99, "lost"]})
    assert table.count().tolist() == [3, 1]


@pytest.mark.parametrize("label", ["NA", "NULL", "?", "-99"])
def test_a_label_with_two_readings(read, label):
    data = PLOTS.assign(state=["NY", "CA", "TX", "NY", "WA", label] * 4)
    options = {"labels": ["state"]}
    with pytest.raises(ValueError, match="in rows 7, 13, 19 and 25, which could be a category"):
        read(data, **options)
    assert read(data, missing=[label], **options)["state"].count() == 20
    assert read(data, missing={"state": []}, **options)["state"].tolist() == list(data["state"])


@pytest.mark.parametrize("counts", [[1, 0, 2, 1, 1, 1, 6], [1, 2, 3], [3, 5, 2, 10], [4, 1, 2, 1]])
def test_a_sum_by_chance_is_an_observation(read, counts):
    data = pd.DataFrame({"site": list("ABCDEFG")[: len(counts)], "count": counts})
    assert read(data)["count"].tolist() == counts


def test_a_missed_plot_stays_as_a_row_of_gaps(read):
    assert read(HEADER + BODY + "P24,,,\n")["plot"].iloc[-1] == "P24"


@pytest.mark.parametrize("path", DATA, ids=lambda path: path.stem)
def test_real_data_are_read_whole_and_unchanged(path):
    table, plain = ig.read_table(path), pd.read_csv(path)
    pd.testing.assert_frame_equal(table.reset_index(drop=True), plain, rtol=1e-14, atol=0)
    assert table.attrs == {"left_out": {}, "notes": []}


@pytest.mark.parametrize("size", [12, 24, 100])
def test_simulated_clean_sheets_are_read_whole_and_unchanged(read, size):
    for seed in range(50):
        sheet = clean_sheet(seed, size)
        table = read(sheet, columns=["kind", "warmth", "count"]).reset_index(drop=True)
        pd.testing.assert_frame_equal(table, sheet[table.columns], check_dtype=False)
