"""The generators of API references, whose output often lies in a folder of another site."""

from sitemap_ssg.generators.profile import Profile

RUSTDOC = Profile(
    name="rustdoc",
    meta_word="rustdoc",
    signs=("static.files/", "crates.js", "src-files.js", "source-files.js"),
    signs_needed=2,
    is_often_nested=True,
    machinery=r"src/[^/]+/.+\.(rs|md)(\.html)?$|(help|settings|scrape-examples-help)\.html$",
)
JAVADOC = Profile(
    name="Javadoc",
    meta_word="javadoc/",
    # Up to Java 11 its pages do not name it, and a crawl sees only the signs that are pages.
    signs=(
        "element-list", "package-list", "help-doc.html", "index-all.html", "overview-tree.html",
        "allclasses-index.html", "deprecated-list.html",
    ),
    signs_needed=2,
    is_often_nested=True,
    machinery=r"src-html/|(help-doc|search)\.html$",
)  # fmt: skip
DOXYGEN = Profile(
    name="Doxygen",
    meta_word="doxygen",
    signs=("doxygen.css", "dynsections.js", "doxygen.svg", "doxygen.png"),
    signs_needed=2,
    is_often_nested=True,
    # Doxygen writes a dot as `_8`. That tells the code of pot.h, in pot_8h_source.html, from the
    # page of a class DataSource, class_data_source.html. With SHORT_NAMES, code is in
    # a00012_source.html.
    machinery=(
        r"(d\w/d\w\w/)?([^/]*_8[a-zA-Z][^/]*|a\d{5})_source(\.html)?$"
        r"|(graph_legend|doxygen_crawl|search/([a-z]+_[0-9a-f]+|nomatches))\.html$"
    ),
)
