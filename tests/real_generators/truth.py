"""Each project's history, and what its sitemap must therefore say.

All of it follows from the projects' files and edits. None of it is copied from our own output.
"""

from real_generators import building
from real_generators.building import CREATED, Project, npm_program, python_module

HUGO = Project(
    name="hugo",
    build=building.hugo,
    output="public",
    edits=[
        ("2022-02-07", "content/about.md", "a candle maker", "the village school"),
        ("2022-09-12", "content/about.fr.md", "un artisan", "l'école du village"),
        ("2023-05-22", "content/posts/swarm.md", "a cardboard box", "an old straw skep"),
        ("2024-04-08", "snippets/clothing.md", "rubber gloves", "boots and gauntlets"),
    ],
    pages={
        "": CREATED,
        "about/": "2022-02-07",
        "visits/": "2024-04-08",
        "posts/": None,
        "posts/swarm/": "2023-05-22",  # Its HTML and the sitemap repeat the day of publication.
        "posts/frost/": "2019-04-20",  # Published before the repository began, and never edited.
        "posts/mites/": "2020-09-15",  # Declared in its front matter.
        "tags/": None,
        "tags/spring/": None,
        "fr/": CREATED,
        "fr/about/": "2022-09-12",
        "fr/tags/": None,
    },
    skipped={
        "404.html": "error-page",
        "fr/404.html": "error-page",
        "en/": "redirect",
        "who/": "redirect",
        "posts/page/1/": "redirect",
        "tags/page/1/": "redirect",
        "tags/spring/page/1/": "redirect",
        "fr/tags/page/1/": "redirect",
    },
    sitemaps=("en/sitemap.xml", "fr/sitemap.xml"),
    translations=[{"en": page, "fr": f"fr/{page}"} for page in ("", "about/", "tags/")],
)

JEKYLL = Project(
    name="jekyll",
    build=building.jekyll,
    output="_site",
    edits=[
        ("2022-01-17", "_posts/2021-03-01-starter.md", "twice a day", "every eight hours"),
        ("2023-03-13", "_recipes/rye.md", "a whole day", "two full nights"),
        ("2024-10-21", "_includes/hours.md", "only buns", "nothing but croissants"),
    ],
    pages={
        "": CREATED,
        "shop.html": "2024-10-21",
        "news/": None,
        "2019/06/08/new-oven.html": "2019-06-08",  # Published before the repository began.
        "2021/03/01/starter.html": "2022-01-17",
        "recipes/rye.html": "2023-03-13",  # Its HTML and the sitemap give the time of the build.
    },
    skipped={"404.html": "error-page", "thanks.html": "opt-out"},
    sitemaps=("sitemap.xml",),
)

SPHINX = Project(
    name="sphinx",
    build=python_module("sphinx", "-M", "html", "docs", "_build", "--fail-on-warning"),
    output="_build/html",
    edits=[
        ("2022-04-11", "docs/install.rst", "the same folder", "a directory named ports"),
        ("2023-07-03", "tides.py", "narrow estuaries", "shallow bays and long rivers"),
        ("2024-02-19", "CHANGES.rst", "starts faster", "allows for air pressure"),
        # Code that the reference does not show.
        ("2024-11-04", "tides.py", "hours / 6", "hours / 6.2"),
    ],
    pages={
        "index.html": CREATED,  # As its canonical link spells it.
        "install.html": "2022-04-11",
        "datums.html": CREATED,
        "api.html": "2023-07-03",
        "changes.html": "2024-02-19",
    },
    skipped={
        "genindex.html": "utility",
        "py-modindex.html": "utility",
        "search.html": ("utility", "noindex"),
        "_modules/index.html": "utility",
        "_modules/tides.html": "utility",
    },
)

ZENSICAL = Project(
    name="zensical",
    build=python_module("zensical", "build"),
    output="site",
    edits=[
        ("2022-06-20", "docs/clay.md", "After a week", "Three days later"),
        ("2023-01-09", "docs/firing/index.md", "on Mondays", "every second Friday"),
        ("2024-08-26", "snippets/safety.md", "mop the floor", "sponge the bench"),
    ],
    pages={
        "": CREATED,
        "clay/": "2022-06-20",
        "firing/": "2023-01-09",
        "firing/glazes/": "2024-08-26",
    },
    skipped={"404.html": "error-page"},
    sitemaps=("sitemap.xml",),
)

VITEPRESS = Project(
    name="vitepress",
    build=npm_program("vitepress", "build", "docs"),
    output="docs/.vitepress/dist",
    edits=[
        ("2022-03-14", "docs/moon.md", "dazzling and flat", "too bright for detail"),
        ("2022-11-28", "docs/fr/moon.md", "éblouit", "cache tout le relief"),
        ("2023-08-07", "docs/guide/comets.md", "once a decade", "twice in a life"),
        ("2024-07-15", "parts/packing.md", "a flask of soup", "something hot to drink"),
    ],
    pages={
        "": CREATED,
        "moon": "2022-03-14",
        # The formatter finds nothing to wrap here, so VitePress's own date is true of this page.
        "guide/comets": "2023-08-07",
        "guide/meteors": "2024-07-15",
        "fr/": CREATED,
        "fr/moon": "2022-11-28",
    },
    skipped={"404.html": "error-page"},
    sitemaps=("sitemap.xml",),
    translations=[{"en": page, "fr": f"fr/{page}"} for page in ("", "moon")],
)

_FRENCH_INTRO = "i18n/fr/docusaurus-plugin-content-docs/version-1.0/intro.md"
_ENGLISH_PAGES = {
    "": CREATED,
    "docs/intro": CREATED,  # The frozen copy, which the edit of docs/intro.md does not reach.
    "docs/pruning": "2022-05-16",
    "docs/next/intro": "2023-10-02",
    "docs/next/grafting": "2024-03-25",
}
DOCUSAURUS = Project(
    name="docusaurus",
    build=npm_program("docusaurus", "build", "--no-minify"),  # Minifying scripts is slow.
    output="build",
    edits=[
        ("2022-05-16", "versioned_docs/version-1.0/pruning.md", "high summer", "July or August"),
        ("2022-12-05", _FRENCH_INTRO, "une couleur", "un symbole distinct"),
        ("2023-10-02", "docs/intro.md", "a colour", "its own flowering group"),
        ("2024-03-25", "docs/_tools.mdx", "a pot of wax", "plenty of labels"),
    ],
    pages={
        **_ENGLISH_PAGES,
        # A page with no translation is built again from the English source.
        **{f"fr/{page}": day for page, day in _ENGLISH_PAGES.items()},
        "fr/docs/intro": "2022-12-05",
    },
    skipped={"404.html": "error-page", "fr/404.html": "error-page"},
    sitemaps=("sitemap.xml", "fr/sitemap.xml"),
    translations=[{"en": page, "fr": f"fr/{page}", "x-default": page} for page in _ENGLISH_PAGES],
)

ASTRO = Project(
    name="astro",
    build=npm_program("astro", "build"),
    output="dist/client",
    edits=[
        ("2022-07-18", "src/pages/index.astro", "a basket, a bell", "two panniers, a pump"),
        ("2023-04-24", "src/pages/routes/aqueduct.md", "two short tunnels", "open farmland"),
        ("2024-09-09", "src/parts/guarantee.md", "three months", "half a year"),
    ],
    pages={
        "": "2022-07-18",
        "repairs/": "2024-09-09",
        "routes/aqueduct/": "2023-04-24",
        "routes/reservoir/": CREATED,
        "prices/": None,  # The server makes it for each request, so it has no file.
    },
    skipped={"booked/": "noindex"},
    sitemaps=("sitemap-0.xml",),
)

ELEVENTY = Project(
    name="eleventy",
    build=npm_program("eleventy"),
    output="_site",
    edits=[
        ("2022-10-10", "src/concerts/carols.md", "mince pies", "mugs of hot cider"),
        ("2023-06-05", "src/concerts/madrigals.md", "a moored punt", "the iron footbridge"),
        ("2024-01-15", "src/_includes/fees.md", "thirty pounds a term", "ninety pounds a year"),
    ],
    pages={
        "": CREATED,
        "join/": "2024-01-15",
        "concerts/": None,
        "christmas/": "2022-10-10",  # Only its text leads to its source.
        "concerts/madrigals/": "2023-06-05",
    },
    skipped={"rota/": "opt-out"},
)

# gh-pages holds no sources. Each edit is deployed on its day, so the history of the HTML is true.
_MIKE_PAGES = {"": "2022-08-01", "warping/": "2023-02-27", "yarns/": "2024-05-13"}
MIKE = Project(
    name="mike",
    deploy=building.deploy_with_mike,
    build=building.check_out_pages,
    output=".",
    edits=[
        ("2022-08-01", "docs/index.md", "up to eight shafts", "any number of shafts"),
        ("2023-02-27", "docs/warping.md", "an extra half metre", "seventy centimetres more"),
        ("2024-05-13", "snippets/sett.md", "for one inch", "without stretching it"),
    ],
    pages={f"2.0/{page}": day for page, day in _MIKE_PAGES.items()},
    skipped={
        "": "redirect",
        **{f"1.0/{page}": "old-version" for page in _MIKE_PAGES},
        **{f"latest/{page}": ("duplicate", "canonical") for page in _MIKE_PAGES},
        "1.0/404.html": ("error-page", "old-version"),
        "2.0/404.html": "error-page",
        "latest/404.html": ("error-page", "duplicate"),
    },
    sitemaps=("1.0/sitemap.xml", "2.0/sitemap.xml"),
)

PROJECTS = [HUGO, JEKYLL, SPHINX, ZENSICAL, VITEPRESS, DOCUSAURUS, ASTRO, ELEVENTY, MIKE]
