"""MyST rewritten for plain Jupyter."""

import pytest
from markdown_it import MarkdownIt

from islands_glm.tools.book.plain import BLUE, BOX_STYLE, GREEN, plain_markdown


def test_nested_boxes_keep_their_markdown_and_code():
    html = MarkdownIt().render(
        plain_markdown(
            "`````{admonition} Try *it*\n:class: try\n1. Drag.\n\n"
            "````{admonition} Why `a<b`?\n:class: tip dropdown\n"
            "```python\nif a:\n    b\n```\n````\n"
            "`````\nAfter."
        )
    )
    assert html == (
        f'<div style="{BOX_STYLE.format(GREEN)}">\n<p><strong>Try <em>it</em></strong></p>\n'
        "<ol>\n<li>Drag.</li>\n</ol>\n"
        "<details>\n<summary><b>Why <code>a&lt;b</code>?</b></summary>\n"
        '<pre><code class="language-python">if a:\n    b\n</code></pre>\n'
        "</details>\n</div>\n<p>After.</p>\n"
    )


@pytest.mark.parametrize(
    ("myst", "plain"),
    [
        ("a {term}`rate ratio`", "a rate ratio"),
        ("{term}`ratios <rate ratio>`", "ratios"),
        ("{cite:t}`long1990`", "Long (1990)"),
        ("{cite:t}`bortkiewicz1898`", "von Bortkiewicz (1898)"),
        ("{cite:p}`deb1997, zeileis2008`", "(Deb and Trivedi, 1997; Zeileis et al., 2008)"),
        ("[three](03-a.md#slug)", "[three](03-a.ipynb)"),
        ("[no notebook](reference.md), [above](#slug)", "no notebook, above"),
        ("[site](https://example.org/a.md)", "[site](https://example.org/a.md)"),
        ("(label)=\n## Heading", "## Heading"),
        ("```{glossary}\nmean\n  The average.\n```", "**mean**\n\nThe average."),
        (
            ":::{note}\nMind.\n:::",
            f'<div style="{BOX_STYLE.format(BLUE)}">\n\n**Note**\n\nMind.\n\n</div>\n',
        ),
    ],
)
def test_roles_links_and_directives(myst, plain):
    assert plain_markdown(myst, {"03-a"}) == plain


@pytest.mark.parametrize("myst", ["```{tab-set}\nx\n```", "{numref}`x`"])
def test_what_a_notebook_cannot_show_is_refused(myst):
    with pytest.raises(ValueError, match="no form in a notebook"):
        plain_markdown(myst)


def test_an_unknown_work_is_named():
    with pytest.raises(ValueError, match="no entry 'nobody1900'"):
        plain_markdown("{cite:p}`long1990,nobody1900`")


def test_the_list_of_references_is_written_out_by_surname():
    text = plain_markdown("```{bibliography}\n:all:\n```")
    assert "*Journal of Statistical Software*, 27\\(8\\)" in text
    assert text.index("Aitkin, M") < text.index("*Social Forces*") < text.index("Zeileis, A\\., K")
