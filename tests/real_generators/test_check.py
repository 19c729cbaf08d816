"""`sitemap check` on what real generators build."""

import shutil
from contextlib import chdir

from sitemap_ssg import check
from support import sitemap

# What is wrong with each generator's own sitemap.
FAULTS = {
    "astro": {"noindex"},
    "docusaurus": {"unlisted"},  # Nothing leads to the French sitemap.
    "hugo": {"wrong-lastmod"},
    "jekyll": {"wrong-lastmod"},
    "vitepress": {"build-time"},  # The formatter's commit.
    "zensical": set(),
}


def test_our_own_output_passes(project, repository):
    with chdir(repository):
        sitemap("check", project.output, "--strict")


def test_our_own_output_passes_with_a_state_file(project, built, tmp_path):
    state = "--state", tmp_path / "state.txt"
    with chdir(shutil.copytree(built, tmp_path / "copy", symlinks=True)):
        sitemap("dir", project.output, *state)
        sitemap("check", project.output, "--strict", *state)


def test_the_generators_own_sitemap(project, built):
    # Some versions of Hugo write a blank line before the XML declaration.
    ignored = ["malformed"] if project.name == "hugo" else []
    with chdir(built):
        if project.name in FAULTS:
            codes = {one.code for one in check(project.output, ignore=ignored)}
            assert codes == FAULTS[project.name]
        else:
            assert "no sitemap" in sitemap("check", project.output, status=1).stderr
