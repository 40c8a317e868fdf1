"""An instructor marks in the browser, saves, and grades again."""

import csv
from pathlib import Path

from chromium import open_as_served
from students import fill_in, read, run, save

from islands_glm.cli import main

SAMPLE = Path(__file__).parents[1] / "exercises" / "sample.md"
RUNS = (
    '<img src="https://example.org/a" onerror="document.title=1"><script>document.title=1</script>'
)


def test_marks_go_from_the_page_to_the_gradebook(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("roster.csv").write_text("id\n007\n008\n")
    main(["assign", "--private", str(SAMPLE), "--roster", "roster.csv", "--out", "hw"])
    for student in ("007", "008"):
        notebook = read(Path(f"hw/handouts/{student}.ipynb"))
        notebook = run(fill_in(notebook, written=rf"$\frac{{a}}{{b}}$ {RUNS}"))
        notebook["cells"][-3]["outputs"] = [{"data": {"text/html": RUNS}}]
        save(notebook, Path(f"inbox/{student}.ipynb"))

    def grade(*options):
        assert main(["grade", "hw", "inbox", *options]) == 0
        open_as_served(page, tmp_path / "grades-reports/written.html")
        with Path("grades.csv").open(encoding="utf-8-sig") as file:
            return [row["essay.written"] for row in csv.DictReader(file)]

    def save_marks():
        with page.expect_download() as download:
            page.get_by_role("button", name="Save marks").click()
        download.value.save_as(tmp_path / "download.csv")
        return "--marks", "download.csv"

    page.on("dialog", lambda dialog: dialog.accept())
    assert grade() == ["to mark", "to mark"]
    above, below = (page.locator("mfrac mi").nth(place).bounding_box() for place in (0, 1))
    assert above["y"] < below["y"] and page.title() == "hw: written answers"

    points = page.locator('[name="points"]')
    page.get_by_label("Says it well").first.check()
    page.get_by_label("Comment").first.fill('=Très "bien",\nreally')
    points.last.fill("4")
    page.get_by_role("button", name="Save marks").click()
    assert "give 008 from 0 to 3" in page.get_by_role("status").inner_text()
    points.last.fill("0.5")
    page.reload()  # nothing typed is lost
    assert grade(*save_marks()) == ["2", "0.5"]
    assert page.get_by_label("Comment").first.input_value() == '=Très "bien",\nreally'

    points.first.fill("3")
    assert grade(*save_marks()) == ["3", "0.5"]
