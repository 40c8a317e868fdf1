"""The same field sheet, saved in many ways, gives the same table or a message that helps."""

import datetime

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import islands_glm as ig
from islands_glm.tools.tables import files

NAMES = ["site", "área", "hunts"]
ROWS = [
    ["Peña", 12.5, 3],
    ["north", -1250.25, 0],
    ["Peña", 7.0, 4],
    ["north", 3.75, 1],
    ["south", 9.5, 2],
    ["south", 0.5, 6],
    ["Peña", 22.0, 1],
]
CLEAN = "\n".join(",".join(map(str, row)) for row in [NAMES, *ROWS]) + "\n"
HEADER, *LINES = CLEAN.splitlines(keepends=True)
BODY = "".join(LINES)
EUROPEAN = CLEAN.replace(",", ";").replace(".", ",")


@pytest.fixture
def read(tmp_path):
    def read(content, **options):
        path = tmp_path / "sheet.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return ig.read_table(path, **options)

    return read


@pytest.fixture
def workbook(tmp_path):
    def save(merge=None, **sheets):
        book = openpyxl.Workbook()
        book.remove(book.active)
        for name, rows in sheets.items():
            sheet = book.create_sheet(name)
            for row in rows:
                sheet.append(row)
        if merge:
            sheet.merge_cells(merge)
        book.save(tmp_path / "book.xlsx")
        return tmp_path / "book.xlsx"

    return save


SAME = {
    "clean": CLEAN,
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "semicolons": CLEAN.replace(",", ";"),
    "decimal commas": EUROPEAN,
    "thousands points": EUROPEAN.replace("1250", "1.250"),
    "thousands spaces": EUROPEAN.replace("1250", "1\u202f250"),
    "thousands commas": CLEAN.replace("-1250.25", '"-1,250.25"'),
    "Swiss thousands": CLEAN.replace("1250", "1’250"),
    "sep line": "sep=;\r\n" + EUROPEAN,
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "UTF-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "Windows-1252": CLEAN.encode("cp1252"),
    "old Mac line ends": CLEAN.replace("\n", "\r"),
    "split accents": CLEAN.replace("ñ", "n\u0303", 1),
    "spaces": CLEAN.replace(",", " ,\xa0"),
    "full-width digits": CLEAN.replace("12.5", "１２．５"),
    "Unicode minus": CLEAN.replace("-", "−"),
    "empty rows": "\n,,\n" + CLEAN.replace("\n", "\n  \n,,\n"),
    "empty first column": "".join("," + line for line in [HEADER, *LINES]),
    "trailing separators": CLEAN.replace("\n", ",,\n"),
    "trailing separators on the data": HEADER + BODY.replace("\n", ",\n"),
    "title": "Hunts, spring 2024\n\n" + CLEAN,
    "padded title": "Hunts;;\nExported;2024-05-01;\n" + EUROPEAN,
    "units": HEADER + ",(m²),count\n" + BODY,
    "repeated header": HEADER + "".join(LINES[:3]) + HEADER.upper() + "".join(LINES[3:]),
    "notes": CLEAN + "\nNote: rain in May, and wind\nchecked twice\n",
    "comment": HEADER + LINES[0] + "# second day\n" + "".join(LINES[1:]),
    "old end-of-file mark": CLEAN + "\x1a",
    "code fence": f"```csv\n{CLEAN}```\n",
    "total": CLEAN + "Total,-1195,17\n",
    "total on top": HEADER + "All sites total,-1195,17\n" + BODY,
    "total with a mean in it": CLEAN + "TOTAL:,-170.7,17\n",
    "label in a number column": CLEAN + ",Sum,17\n",
    "mean": CLEAN + "Average,-170.7,2.4\n",
    "subtotals": HEADER
    + "".join(LINES[:4])
    + "Subtotal,-1227,8\n"
    + "".join(LINES[4:])
    + "Subtotal,32,9\nGrand total,-1195,17\n",
}


@pytest.mark.parametrize("options", [{}, {"columns": NAMES}], ids=["all", "named"])
@pytest.mark.parametrize("form", SAME)
def test_same_table_however_it_is_saved(read, form, options):
    table = read(SAME[form], **options)
    assert list(table.columns) == NAMES
    assert table.to_numpy().tolist() == ROWS


REFUSED = [
    (CLEAN.replace("3.75", "lost"), "'área' has 'lost' in row 5, where a number"),
    (CLEAN.replace(",4\n", ",-\n"), "'-' in row 4.*0 for none seen"),
    (CLEAN.replace(",4\n", ",none\n"), "'none' in row 4"),
    (CLEAN.replace("3.75", "1-May"), "'1-May' in row 5"),
    (CLEAN.replace("3.75", "#DIV/0!"), "row 5, a spreadsheet error"),
    (CLEAN.replace("3.75", "3.75%"), "percentages elsewhere"),
    (CLEAN.replace("3.75", '"3,75"'), "'3,75' in row 5 but .* one decimal mark"),
    (CLEAN.replace("3.75", '"3,750"'), "'3,750' in row 5, which could mean 3.75 or 3750"),
    (CLEAN.replace("3.75", "3,75"), "more values than column names in row 5"),
    (CLEAN.replace("3.75,", ""), "fewer values than column names in row 5"),
    (CLEAN.replace(",4\n", ",-999\n"), "'-999' in row 4, far from"),
    (CLEAN.replace("south", "North", 1), "'North' in row 6 but 'north'"),
    (CLEAN.replace("south", '"'), "quotation mark .* row 6"),
    (CLEAN.replace("north", '"north', 1), "quotation mark .* row 3"),
    ("x,y,notes\n1,5,2,\n2,3,\n4,1,\n6,2,\n", "more values than column names in row 2"),
    ("mass,y\n12 g,1\n15 g,2\n9.5 g,0\n", "'12 g'.*numbers with text attached"),
    ("x;y\n1.234;1\n950;2\n", "'1.234' in row 2, which could mean 1.234 or 1234"),
    ('x,y\n"1,234",1\n950,2\n', "'1,234' in row 2, which could mean"),
    (CLEAN + "north;2.5;1\n", "fewer values than column names in row 9"),
    (CLEAN.replace("south", "''", 1), "row 6, a ditto mark"),
    ("x,y\n" + "ND,1\n" * 9 + "2.5,3\n", "'ND' in rows 2, .* where a number should be"),
    (np.random.default_rng(0).bytes(3000), "does not hold a table"),
    (BODY, "starts with data"),
    ("y\n1\n3 or 4\n2\n", "'3 or 4' in row 3"),
    (HEADER + "east,lost,lost\n" + BODY, "'lost' in row 2"),
    (HEADER, "no rows of data"),
    ("", "empty"),
    ("<html><table></table></html>", "does not hold a table"),
    (b"PK\x03\x04 cut short", "cannot be opened as a workbook"),
]


@pytest.mark.parametrize(("content", "message"), REFUSED, ids=[why for _, why in REFUSED])
def test_what_is_unclear_is_refused_by_row(read, content, message):
    with pytest.raises(ValueError, match=message):
        read(content)


def test_rows_are_numbered_as_in_a_spreadsheet_and_accounted_for(read):
    table = read("Survey\n\n" + CLEAN + "Total,-1195,17\n")
    assert list(table.index) == list(range(4, 11))
    assert list(table.attrs["left_out"]) == [1, 11]
    assert "total" in table.attrs["left_out"][11]


def test_decimal_mark_comes_from_the_option_or_from_other_columns(read):
    assert read("x;y\n1.234;1\n950;2\n", decimal=",")["x"].tolist() == [1234, 950]
    assert read("x;y\n1.234;1\n950;2\n", decimal=".")["x"].tolist() == [1.234, 950]
    assert read("x;y\n1.234;1,5\n950;2\n")["x"].tolist() == [1234, 950]
    assert read("x,y\n1.234,1\n950,2\n")["x"].tolist() == [1.234, 950]


def test_names_match_loosely_and_a_mess_elsewhere_is_no_obstacle(read):
    content = "Body Mass,ÁREA,junk,junk\n1,2,3,a\n4,5,#REF!,A\n"
    assert read(content, columns=["area", "body_mass"]).to_numpy().tolist() == [[2, 1], [5, 4]]
    with pytest.raises(ValueError, match="Columns 3 and 4 are each called 'junk'"):
        read(content, columns=["junk"])
    with pytest.raises(ValueError, match="Did you mean 'Body Mass'"):
        read(content, columns=["bodymas"])


@pytest.mark.parametrize(
    "labels",
    [
        ["None", "Low", "None", "High"],
        ["wild", "null", "het", "null"],
        ["K", "Na", "Ca", "Na"],
        ["AA", "Aa", "aa", "Aa"],
        ["1a", "1b", "2a", "2b"],
        ["p_1_11", "p_11_1", "p_2_1", "p_2_2"],
        ["intact", "missing", "intact", "regrown"],
        ["Poor", "Average", "Good", "Average"],
        ["Partial", "Partial", "Total", "Total"],
        ["Rex", "Fido", "Bella", "Max"],
        ["N", "NW", "S", "SE"],
        ["1st", "2nd", "1st", "3rd"],
        ["A+", "A-", "B+", "A+"],
    ],
)
def test_real_categories_survive(read, labels):
    content = "g,y\n" + "".join(f"{g},{y}\n" for g, y in zip(labels, [3, 8, 1, 5], strict=True))
    assert read(content)["g"].tolist() == labels


def test_missing_values(read):
    table = read("sex,x\nfemale,n/a\nNA,2\nmale,\nmale,4\n")
    assert table.isna().to_numpy().tolist() == [[0, 1], [1, 0], [0, 1], [0, 0]]
    assert "'NA' in row 3" in table.attrs["notes"][0]


def test_rows_packed_into_one_cell(read):
    with pytest.raises(ValueError, match="whole of row 1 is in one cell"):
        read('"x,y"\n"a,1"\n"b,2"\n', columns=["x", "y"])


def test_other_shapes(read):
    assert len(read("x,g,y\n0,a,0\n0,b,0\n0,,0\n1,a,2\n-1,b,0\n")) == 5
    assert read("cover\n25%\n7.5 %\n0\n")["cover"].tolist() == [25, 7.5, 0]
    assert read("y\n1\n0\n1\n2\n")["y"].tolist() == [1, 0, 1, 2]
    assert read('"x" "y"\n1.5  2\n3 4\n', columns=["x", "y"])["y"].tolist() == [2, 4]
    assert read(",x\n0,5\n1,7\n").columns.tolist() == ["(column 1)", "x"]
    assert read('y,notes\n1,"two\nlines"\n2\n3\n')["y"].tolist() == [1, 2, 3]
    assert read("plot,y\n1.1,2\n1.10,3\n2b,0\n", labels=["Plot"])["plot"].nunique() == 3


def test_text_keeps_cells_as_typed(read):
    table = read("Class list\nID;Name\n007;Ana Maria de Sá\nNA;Sum\n1.50;\n", text=True)
    assert table.to_numpy().tolist() == [["007", "Ana Maria de Sá"], ["NA", "Sum"], ["1.50", ""]]
    assert read("Full name\nAnn Lee\nBo Li\n", text=True).shape == (2, 1)


def test_workbook_with_title_notes_sheet_and_total(workbook):
    table = [
        ["Survey"],
        [],
        [None, *NAMES],
        *([None, *row] for row in ROWS),
        [None, "Total", None, 17],
    ]
    path = workbook(About=[["Counts of hunts"], ["by site"]], Data=table)
    assert ig.read_table(path).to_numpy().tolist() == ROWS
    assert ig.read_table(path).index[0] == 4


def test_workbook_cells(workbook):
    day = datetime.datetime(2024, 5, 1)
    rows = [["site", "x", "day", "wet"], ["a", 1.234, day, True], [None, 950, day, False]]
    table = ig.read_table(workbook(merge="A2:A3", Data=rows))
    assert table.to_numpy().tolist() == [
        ["a", 1.234, "2024-05-01", "True"],
        ["a", 950, "2024-05-01", "False"],
    ]
    with pytest.raises(ValueError, match="'#REF!' in row 3"):
        ig.read_table(workbook(Data=[["x"], [1], ["#REF!"]]))


def test_hidden_rows_are_read_and_named(workbook):
    path = workbook(About=[["Counts"]], Data=[NAMES, *ROWS])
    book = openpyxl.load_workbook(path)
    for sheet, row in [("About", 2), ("Data", 3), ("Data", 6)]:
        book[sheet].row_dimensions[row].hidden = True
    book.save(path)
    table = ig.read_table(path)
    assert table.to_numpy().tolist() == ROWS
    assert table.attrs["notes"] == ["Rows hidden in the workbook were read too: rows 3 and 6."]


def test_a_header_sorted_into_the_middle_loses_no_rows(read):
    with pytest.raises(ValueError, match="data in rows 1, 2 and 3, above"):
        read("".join([*LINES[:3], HEADER, *LINES[3:]]), columns=NAMES)


def test_rival_sheets_must_be_chosen_between(workbook):
    path = workbook(May=[NAMES, *ROWS], June=[NAMES, *ROWS[:3]])
    with pytest.raises(ValueError, match="'May' and 'June'"):
        ig.read_table(path)
    assert len(ig.read_table(path, sheet="june")) == 3


def test_limits(read, monkeypatch):
    with pytest.raises(ValueError, match="the limits are 2,000,000 rows"):
        read("y\n" + "1\n" * 2_001_000)
    monkeypatch.setattr(files, "MAX_MEGABYTES", 1e-5)
    with pytest.raises(ValueError, match="over the limit"):
        read(CLEAN)


@settings(derandomize=True, max_examples=120, deadline=None)
@given(st.integers(0, 10**6), st.integers(2, 40), st.sampled_from([",.", ";,", ";.", "\t.", "\t,"]))
def test_no_row_of_a_clean_table_is_lost_or_changed(tmp_path_factory, seed, size, marks):
    rng = np.random.default_rng(seed)
    table = pd.DataFrame(
        {
            "x": rng.normal(0, 10.0 ** rng.integers(0, 5), size).round(2),
            "y": rng.negative_binomial(1, 0.4, size),
            "g": [*rng.choice(["Poor", "Average", "Good"], size - 1), "Good"],
        }
    ).iloc[:, : rng.integers(2, 4)]
    path = tmp_path_factory.mktemp("clean") / "table.csv"
    table.to_csv(path, index=False, sep=marks[0], decimal=marks[1])
    assert ig.read_table(path).to_numpy().tolist() == table.to_numpy().tolist()
