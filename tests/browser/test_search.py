"""Search, from disk: the right passage comes first, and its excerpt can be read."""

import pytest
from playwright.sync_api import expect

FIRST = {
    "ig.check_zeros": "reference.html#islands_glm.check_zeros",
    "check_zeros()": "reference.html#islands_glm.check_zeros",
    "model.rate_ratios": "reference.html#islands_glm.Fit.rate_ratios",
    "n_dropped": "reference.html#islands_glm.Fit.n_dropped",
    "glm.nb": "other-software.html",
    "Q-Q plot": "glossary.html#term-Q",
    "qq plots": "glossary.html#term-Q",
    "generalized linear model": "glossary.html#term-generalised-linear-model",
    "over-dispersion": "overdispersion",
    "rootogam": "rootogram",
    "Exercise 3.2": "03-likelihood.html#exercise-3-",
}


@pytest.fixture
def search(page, site):
    def results(query):
        page.goto((site / "search.html").as_uri())
        page.locator("main input[name=q]").fill(query)
        page.keyboard.press("Enter")
        expect(page.locator("#search-results > p")).to_be_visible(timeout=30_000)
        return page.locator("#search-results li")

    return results


def test_the_passage_that_a_query_names_comes_first(page, search):
    assert search("Exercise 3.2").first.get_by_role("link").inner_text().startswith("Exercise 3.2")
    first = {query: page.evaluate("query => find(query)[0]?.url", query) for query in FIRST}
    assert {query: url for query, url in first.items() if FIRST[query] not in str(url)} == {}


@pytest.mark.exhaustive
def test_excerpts_show_maths_and_not_its_source(search):
    results = search("variance mean")
    expect(results.locator(".katex").first).to_be_visible()
    assert [text for text in results.all_inner_texts() if "\\" in text] == []


@pytest.mark.exhaustive
def test_a_search_for_nothing_in_the_book_says_so(page, search):
    assert search("<img src=x> zzyzx").count() == 0
    expect(page.locator("#search-results")).to_contain_text("Nothing matches")
