"""Where a start page may redirect to."""

from pathlib import Path

import pytest

from samples import moved
from sitemap_ssg import SitemapError, crawl
from support import BASE, html, links, listed, needs, sitemap

SITE = "http://site.invalid/"


@pytest.mark.parametrize("status", [301, 302])
@pytest.mark.parametrize(
    "flags", [("--base-url", BASE), ("--user", "me"), ("--header", "Cookie: a=s3cret")], ids=str
)
def test_a_sign_in_service_is_not_published_as_ours(serve, monkeypatch, flags, status):
    monkeypatch.setenv("SITEMAP_PASSWORD", "s3cret")
    service = serve({"*": html(links("/terms"))})
    preview = serve({"/": moved("/auth", 302), "/auth": moved(service.url + "?t=s3cret", status)})
    said = sitemap(preview.url, *flags, "--force", status=1).stderr
    assert f"another site, {service.url[:-1]}," in said
    assert "s3cret" not in said
    assert (service.seen, list(Path().iterdir())) == ([], [])


@needs("chromium")
def test_nor_if_a_script_leads_there(serve):
    service = serve({"*": html()})
    preview = serve({"/": html(f"<script>if (!window.user) location = '{service.url}'</script>")})
    with pytest.raises(SitemapError, match="another site"):
        crawl(preview.url, base_url=BASE, render=True)


@pytest.fixture
def redirecting(serve, monkeypatch):
    """A proxy on loopback plays every host, and `SITE` redirects to the `target`."""

    def start(target, answer=None):
        proxy = serve({SITE: moved(target), target: answer or html()})
        monkeypatch.setenv("http_proxy", proxy.url)
        return proxy

    return start


@pytest.mark.parametrize("target", ["http://www.site.invalid/", "http://www.real.invalid/"])
def test_www_and_the_base_urls_site_are_no_other_site(redirecting, target):
    proxy = redirecting(target)
    result = crawl(SITE, base_url="https://real.invalid/", header="Cookie: a=s3cret")
    assert listed(result, "") == ["https://real.invalid/"]
    assert "s3cret" not in str([one for one in proxy.seen if not one[0].startswith(SITE)])


@pytest.mark.parametrize("target", ["http://site.invalid:8080/", "http://login.site.invalid/"])
def test_another_port_or_subdomain_is_another_site(redirecting, target):
    redirecting(target)
    with pytest.raises(SitemapError, match="another site"):
        crawl(SITE, base_url=BASE)


def test_a_login_that_www_did_not_get_is_explained(redirecting):
    redirecting("http://www.site.invalid/", (401, {}, ""))
    with pytest.raises(SitemapError, match="the login goes only to"):
        crawl(SITE, header="X-Token: s3cret")
