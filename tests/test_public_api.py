"""The names that the package exports."""

import pytest

import sitemap_ssg

pytestmark = pytest.mark.usefixtures("small_site")


def test_the_public_names():
    assert sorted(sitemap_ssg.__all__) == sorted(
        [*" ".join(sitemap_ssg._MODULES.values()).split(), "__version__"]
    )
    assert all(getattr(sitemap_ssg, name).__doc__ for name in sitemap_ssg.__all__)
    with pytest.raises(sitemap_ssg.SettingsError, match="no effect"):
        sitemap_ssg.scan_dir("site").write(images=False)
