"""The table that explains why pages are left out."""

from samples import scan
from sitemap_ssg import Reason
from sitemap_ssg.model.reasons import EXPLANATIONS
from support import NOINDEX, html


def test_every_reason_is_explained():
    assert set(EXPLANATIONS) == set(Reason)


def test_verbose_explains_each_reason_that_occurs_once():
    result = scan(
        {"index.html": html(), "a.html": html(head=NOINDEX), "b.html": html(head=NOINDEX)}
    )
    [line] = [line for line in result.explain() if line.startswith("reason")]
    assert line.startswith("reason   noindex: A robots meta tag")
    assert "Usually fine. To list it, remove the noindex" in line
