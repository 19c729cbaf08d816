"""Which group and which rule of a robots.txt count."""

import random
import re

import pytest

from samples import BREWING, prose, scan
from sitemap_ssg.web.robots_txt import Robots
from support import BASE


def read(text):
    return Robots(text.replace(" | ", "\n").encode())


@pytest.mark.parametrize(
    ("text", "agent", "is_allowed"),
    [
        ("User-agent: Googlebot/2.1 (+https://g.example) | Disallow: /", "Googlebot", False),
        ("User-agent: Google | Disallow: /", "Googlebot", True),
        ("User-agent: Googlebot-Image | Disallow: /", "Googlebot", True),
        ("User-agent: *bot | Disallow: /", "Googlebot", True),
        ("User-agent: * | Disallow: / | User-agent: GOOGLEBOT", "Googlebot", True),
        ("User-agent: * | Disallow: | User-agent: BadBot | Disallow: /", "Googlebot", True),
        ("User-agent: * | Disallow: /t | User-agent: * | Disallow: /x", "Googlebot", False),
        ("Disallow: / | User-agent: * | Disallow: /x", "Googlebot", True),
        ("User-agent: Googlebot | Disallow: /", "Googlebot-Image", False),
        (
            "User-agent: Googlebot | Disallow: / | User-agent: Googlebot-Image",
            "Googlebot-Image",
            True,
        ),
        ("User-agent: sitemap-ssg | Disallow: /", "sitemap-ssg/0.1.0", False),
        ("User-agent: sitemap | Disallow: /", "sitemap-ssg/0.1.0", True),
        ("User-agent: TeaBot | Disallow: /", "Mozilla/5.0 (compatible; TeaBot/1.0)", False),
        ("User-agent: 360Spider | Disallow: /", "007", True),
        ("\ufeffuseragent *\rDissalow /tea # for now\r\n", "Googlebot", False),
        ("User-agent: * | Disallow /tea and more", "Googlebot", True),
    ],
)
def test_groups(text, agent, is_allowed):
    assert read(text).allows(BASE + "tea", agent) is is_allowed


@pytest.mark.parametrize(
    ("rules", "barred", "allowed"),
    [
        ("Disallow: /tea | Allow: /tea/green", "teapot", "tea/green/"),
        ("Disallow: /tea | Allow: /tea | Disallow: /teas", "teas", "tea"),
        ("Disallow: /Tea", "Tea", "tea"),
        ("Disallow: /*.pdf$", "a.pdf/b.pdf#top", "a.pdf?page=2"),
        ("Disallow: /$", "", "?a"),
        ("Disallow: /a$b", "a$b", "a"),
        ("Disallow: /ab*ba$", "abba", "aba"),
        ("Disallow: *?sort=[up]", "a?sort=[up]", "a?sort=u"),
        ("Disallow: /a//b", "a//b", "a/b"),
        ("Disallow: /thé", "th%C3%A9", "the"),
        ("Disallow: /th%c3%a9", "th%C3%A9", "the"),
        ("Disallow: /%74ea", "%74ea", "tea"),
        ("Disallow: / | Allow: /shop/index.html", "shop/cups", "shop/"),
        ("Disallow: /shop/index.html", "shop/index.html", "shop/"),
        ("Disallow: /" + "*a" * 500 + "*b$", "a" * 2000 + "b", "b" + "a" * 2000),
    ],
    ids=lambda value: value[:30],
)
def test_rules(rules, barred, allowed):
    robots = read("User-agent: * | " + rules)
    assert not robots.allows(BASE + barred)
    assert robots.allows(BASE + allowed)


def test_a_crawl_delay_does_not_end_a_group():
    text = "User-agent: *\nCrawl-delay: 10\n\nUser-agent: BadBot\nDisallow: /"
    assert not read(text).allows(BASE)
    assert not scan({"index.html": prose(BREWING), "robots.txt": text}).entries


def test_a_delay_is_for_the_agents_above_it():
    robots = read(
        "User-agent: a | Crawl-delay: 0.5 | User-agent: * | Crawl-delay: 9 | Allow: / | "
        "User-agent: b | Crawl-delay: soon | Allow: / | User-agent: c | Crawl-delay: nan"
    )
    assert [robots.crawl_delay(agent) for agent in ("a/1.0", "b", "c", "d")] == [0.5, 0, 0, 9]


def test_sitemaps_and_host():
    robots = read(f"SITEMAP : {BASE}é.xml # new | Sitemap {BASE}b.xml | Sitemap: | Host: a.example")
    assert robots.sitemaps == [BASE + "é.xml", BASE + "b.xml"]
    assert robots.host == "a.example"


@pytest.mark.parametrize("seed", range(20))
def test_among_many_rules_the_longest_that_matches_decides(seed):
    chance = random.Random(seed)

    def text(pieces):
        return "/" + "".join(chance.choices(pieces, k=chance.randint(0, 5)))

    words = ["tea", "pots/", "a", "/"]
    rules = [
        (text([*words, "*"]) + chance.choice(["", "$"]), chance.random() < 0.5) for _ in range(80)
    ]
    robots = read(
        " | ".join(
            ["User-agent: *", *(f"{'Allow' if ok else 'Disallow'}: {rule}" for rule, ok in rules)]
        )
    )
    for path in (text(words) for _ in range(10)):
        fitting = [(len(rule), ok) for rule, ok in rules if re.match(rule.replace("*", ".*"), path)]
        assert robots.allows(BASE[:-1] + path) == max(fitting, default=(0, True))[1]
