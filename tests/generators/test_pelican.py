"""A scan of Pelican sources, held to what Pelican builds."""

import pytest

from samples import MARK, assert_same_urls
from support import BASE, PELICAN_PYTHON, needs_pelican, run, write


@needs_pelican
@pytest.mark.parametrize("pattern", [None, "{category}/{date:%Y}/{date:%b}/{author}/{slug}/"])
def test_pelican(pattern):
    def post(title, **fields):
        return (
            "".join(
                f"{key}: {value}\n"
                for key, value in ({"Title": title, "Date": "2024-03-01 23:00"} | fields).items()
                if value
            )
            + f"\n{MARK}"
        )

    config = "import os\nPLUGINS = []\nSITEURL = ''\nPATH = 'content'\n"
    config += "TIMEZONE = 'Asia/Tokyo'\nAUTHOR = 'Zoë Q'\n"
    config += "THEME = 'simple'\nSUMMARY_MAX_LENGTH = 0\nSITENAME = os.getcwd()\n"
    config += (
        f"ARTICLE_URL = {pattern!r}\nARTICLE_SAVE_AS = ARTICLE_URL + 'index.html'\n"
        if pattern
        else ""
    )
    files = {
        "a.md": post("Straße & <b>Café</b>: C++ — it\u2019s 100%!"),
        "Sub Folder/b.md": post("Привет しっ 日本語 😀"),
        "c.md": post("C", Slug="Own_Slug", Category="Hot Tea", Authors="A B, C D"),
        "c-fr.md": post("C fr", Slug="Own_Slug", Lang="fr"),
        "d.md": post("D", URL="custom/d/", Save_as="custom/d/index.html"),
        "2023-05-06-named.md": post("Named", Date=None),
        "e.rst": f"Rest é title\n############\n\n:date: 2024-01-02\n:tags: x\n\n{MARK}",
        "f.html": (
            '<head><title>In HTML</title><meta name="date" content="2024-01-03"></head>'
            f"<body>{MARK}</body>"
        ),
        "draft.md": post("Draft", Status="draft", Date=None),
        "hidden.md": post("Hidden", Status="Hidden").replace(MARK, ""),
        "pages/about.md": post("About Us", Date=None),
        "pages/cv.md": post("CV", Save_as="cv.html"),
    }
    publish = (
        f"import sys\nsys.path.append('.')\nfrom pelicanconf import *\nSITEURL = '{BASE[:-1]}'"
    )
    write(
        "p",
        {"pelicanconf.py": config, "publishconf.py": publish}
        | {f"content/{name}": text for name, text in files.items()},
    )
    write("p", {"content/draft.md": files["draft.md"].replace(MARK, "")})
    run(PELICAN_PYTHON, "-m", "pelican", "-s", "publishconf.py", cwd="p")
    assert_same_urls("p/output", 10)
