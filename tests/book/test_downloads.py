"""The data that the built site offers. test_site.py checks that no link is broken."""

from bs4 import BeautifulSoup

from islands_glm import paths


def test_every_table_is_listed_and_each_real_one_has_its_licence(site):
    text = (site / "chapters/other-software.html").read_text("utf-8")
    listing = BeautifulSoup(text, "html.parser").find(id="data-to-download")
    licences = {row.a.text: row.select("td")[-1].text for row in listing.select("tbody tr")}
    assert licences.keys() == {file.name for file in paths.DATA.glob("*.csv")}
    assert licences["Owls.csv"] == "AGPL-3" and all(licences.values())
    for name in licences:
        assert (site / "data" / name).read_bytes() == (paths.DATA / name).read_bytes()
    written = {file.name for file in site.glob("data/exercises/*") if "-set-" not in file.name}
    assert {link.text for link in listing.select(".ig-files a[download]")} == written
    assert "4-rate-ratio-island.csv" in written
