"""A report reads a file and a DataFrame by the same rules, and its code repeats the reading."""

import numpy as np
import pandas as pd
import pytest

import islands_glm as ig
from islands_glm.cli import main
from islands_glm.tools.report.study import prepare


@pytest.fixture
def plots(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rng = np.random.default_rng(1)
    return pd.DataFrame(
        {
            "fence": ["open", "null", "total exclusion"] * 8,
            "mesh": [50, 10, None] * 8,
            "warmth": np.linspace(5, 25, 24).round(),
            "count": rng.poisson(6, 24),
        }
    )


def rows_read(data, **options):
    """How many rows would be fitted. The report's code must arrive at the same ones."""
    study = prepare(data, "count ~ warmth + fence", **options)
    names = {"data": data, "ig": ig, "pd": pd}
    exec("\n".join(study.code), names)
    pd.testing.assert_frame_equal(names["data"], study.data, check_index_type=False)
    return len(study.data)


@pytest.mark.parametrize("saved", [False, True], ids=["DataFrame", "file"])
def test_the_same_rules(plots, saved):
    def source():
        plots.to_csv("plots.csv", index=False)
        return "plots.csv" if saved else plots

    first = 2 if saved else 0
    assert rows_read(source()) == 24
    plots.loc[24] = ["Total", None, None, plots["count"].sum()]
    assert rows_read(source()) == 24
    plots.loc[24, "count"] -= 5
    with pytest.raises(ValueError, match=rf"in row {first + 24} .* rows=\({first}, {first + 23}\)"):
        rows_read(source())
    plots.loc[[3, 17], "warmth"] = -99
    with pytest.raises(ValueError, match=f"'-99.*' in rows {first + 3} and {first + 17}"):
        rows_read(source(), rows=(first, first + 23))
    assert rows_read(source(), rows=(first, first + 23), missing=[-99]) == 22


def test_a_total_labelled_in_the_index(plots):
    plots.loc["Total"] = ["", None, 15, plots["count"].sum() - 5]
    with pytest.raises(ValueError, match=r"in row 24 .* counted here from 0"):
        rows_read(plots)
    assert rows_read(plots, rows=(0, 23)) == 24


def test_codes_among_categories_and_text(plots):
    plots["fence"] = pd.Categorical(["NY", "CA", "NA"] * 8, ["NY", "NA", "CA"])
    plots["warmth"] = ["lost", *plots["warmth"][1:].astype(str)]
    with pytest.raises(ValueError, match="a category or a gap"):
        rows_read(plots, missing=["lost"])
    report = ig.report(plots, "count ~ warmth + fence", missing=["lost", "NA"])
    assert (report.model.nobs, list(report.rate_ratios.index)) == (15, ["warmth", "fence[T.CA]"])
    assert rows_read(plots, missing=["lost", "NA"]) == 15


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ("--missing -99 lost --rows 2-21", "19 rows of"),
        ("--missing=warmth= --rows 2-10,12-25", "23 rows of"),
        ("--missing warmth=-99 lost", "every code or of none"),
        ("--rows 2-", "Give --rows as 2-25"),
    ],
)
def test_the_command(plots, options, said, capsys):
    plots.loc[3, "warmth"] = -99
    plots.to_csv("plots.csv", index=False)
    main(["report", "plots.csv", "count ~ warmth", *options.split()])
    assert said in "".join(capsys.readouterr())


def test_a_total_leaves_numbered_categories_in_order(plots):
    plots["plot"] = pd.Series([2, 10] * 12, dtype=object)
    plots.loc[24] = {"plot": "Total", "count": plots["count"].sum()}
    plots[["plot", "count"]].to_csv("plots.csv", index=False)
    for source in (plots[["plot", "count"]], "plots.csv"):
        assert prepare(source, "count ~ C(plot)").levels == {"plot": [2, 10]}
