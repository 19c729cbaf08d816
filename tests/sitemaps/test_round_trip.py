"""Whatever is written is valid, and reads back the same."""

from datetime import date, datetime, timedelta, timezone

import feedparser
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sitemap_ssg import Sitemap, Video, read
from sitemap_ssg.base import urls
from sitemap_ssg.model.entry import CHANGEFREQS
from strategies import any_text
from support import BASE, xml

words = st.text(st.characters(exclude_categories=["C", "Z"]), min_size=1, max_size=20)
addresses = any_text.map(
    lambda text: BASE + urls.quote_path(text.encode(errors="replace").decode())
)
zones = st.integers(-14 * 4, 14 * 4).map(
    lambda quarters: timezone(timedelta(minutes=15 * quarters))
)
days = st.dates(date(1990, 1, 1), date(2024, 1, 1))
moments = days | st.builds(datetime.combine, days, st.times(), zones)


def pages(text):
    video = st.builds(
        Video,
        addresses,
        text,
        text,
        st.just(BASE[:-1] + ":8/v.mp4"),
        tags=st.tuples(text),
        duration=st.integers(1, 9999),
    )
    fields = {
        "lastmod": moments,
        "priority": st.floats(0, 1),
        "changefreq": st.sampled_from(CHANGEFREQS),
        "images": st.lists(addresses, max_size=2),
        "videos": st.lists(video, max_size=2),
        "alternates": st.dictionaries(st.sampled_from(["en", "pt_br", "x-default"]), addresses),
    }
    return st.lists(
        st.fixed_dictionaries({"url": addresses}, optional=fields), min_size=1, max_size=4
    )


def filled(entries, **more):
    result = Sitemap(BASE)
    for fields in entries:
        result.add(**fields, **more)
    return result


@given(pages(words), st.booleans(), st.booleans(), st.integers(1, 5))
def test_write_then_read_gives_the_same_entries(entries, compress, pretty, most):
    written = filled(entries)
    report = written.write(compress=compress, pretty=pretty, max_urls_per_file=most)
    assert list(read(report.files[-1])) == written.entries


@pytest.mark.slow
@given(pages(any_text), any_text)
def test_every_output_is_valid_for_any_text(entries, title):
    written = filled(entries, title=title)
    assert len(xml(written.write().files[0])) == len(written)
    for format in ("rss", "atom", "mrss"):
        feed = feedparser.parse(written.write(format=format).files[0].read_bytes())
        assert (feed.bozo, len(feed.entries)) == (False, len(written))
    assert written.write(format="html").files[0].read_bytes().count(b"<a href") == len(written)
