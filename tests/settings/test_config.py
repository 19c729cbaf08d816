"""Config files."""

import pytest

from samples import fan
from support import paths, sitemap, write

pytestmark = pytest.mark.usefixtures("small_site")


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("sitemap.yml", "exclude: [a.html]\ncompress: false"),
        (
            "sitemap.yml",
            "\ufeff---\r\nExclude: a.html\r\nBase-URL: https://example.com\r\n"
            "compress: No\r\nxsl:\r\n",
        ),
        ("pyproject.toml", '[project]\nname = "x"\n[tool.sitemap]\nexclude = ["a.html"]'),
    ],
)
def test_a_config_is_found(name, text):
    write(".", {name: text})
    sitemap("dir", "site")
    assert paths("site/sitemap.xml") == [""]


def test_flags_win_and_paths_are_relative_to_the_config():
    write("conf", {"s.toml": 'output = "out/map.xml"\ncompress = true\nurl_style = "bare"'})
    sitemap("dir", "site", "--config", "conf/s.toml", "--no-compress")
    assert paths("conf/out/map.xml") == ["", "a"]
    write(".", {"sitemap.yml": "format: txt"})
    sitemap("dir", "site", "-o", "named.xml")
    assert paths("named.xml") == ["", "a.html"]
    write(".", {"sitemap.yml": "output: named.xml"})
    assert "Wrote   named.txt" in sitemap("dir", "site", "-f", "txt").stderr
    write(".", {"sitemap.yml": "output: public/"})
    sitemap("dir", "site")
    assert paths("public/sitemap.xml") == ["", "a.html"]


@pytest.mark.parametrize(
    ("text", "flags"), [("style: true", "--xsl a.xsl"), ("xsl: a.xsl", "--style")]
)
def test_a_flag_that_conflicts_with_the_config(text, flags):
    write(".", {"sitemap.yml": text})
    assert "choose one" in sitemap("dir", "site", *flags.split(), status=2).stderr


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("exlude: a", "did you mean 'exclude'"),
        ("images: maybe", "images: 'maybe' is not true or false"),
        ("max_urls_per_file: 60000", "1 to 50,000"),
        ("format: pdf", "one of"),
        ("rules: [{match: a, priorty: 1}]", "did you mean 'priority'"),
        ("rules: [{match: a, priority: 7}]", "0.0 to 1.0"),
        ("exclude: a\nexclude: b", "line 2"),
        ("exclude: !!python/name:os.system", "not valid YAML"),
        ("- a", "mapping"),
        ("changefreq: weekly", "rules"),
        ("exclude: [*.html]", "quotes"),
        ("exclude:\n\t- a", "not tabs"),
        ("xsl:\xa0a\nimages: no", "no-break space"),
    ],
)
def test_a_bad_config(text, cause):
    write(".", {"sitemap.yml": text})
    message = sitemap("dir", "site", status=2).stderr
    assert cause in message
    assert "sitemap.yml" in message


def test_a_found_config_does_not_apply_to_a_url(serve):
    write(".", {"sitemap.yml": "exclude: p0"})
    url = serve(fan(1)).url
    assert len(sitemap(url, "-o", "-", "-f", "txt").stdout.split()) == 2
    assert len(sitemap(url, "-o", "-", "-f", "txt", "--config", "sitemap.yml").stdout.split()) == 1
