"""Hands the core what MkDocs knows of a build, once every other plugin has had its turn."""

import logging
import time
from functools import partial
from pathlib import Path
from typing import Any

from mkdocs import plugins
from mkdocs.config.base import ConfigErrors, ConfigWarnings, LegacyConfig, ValidationError
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import PluginError
from mkdocs.structure.files import Files
from mkdocs.structure.pages import Page

import sitemap_ssg
from mkdocs_sitemap_ssg import page_dates
from mkdocs_sitemap_ssg.menu import menu_of
from mkdocs_sitemap_ssg.pages import host_pages, template_pages

# Under properdocs this is `properdocs.plugins`, whose warnings its strict mode counts.
log = logging.getLogger(f"{plugins.log.name}.sitemap")

# mkdocs-static-i18n and Material's offline plugin run at -100.
_LAST = -200


class SitemapPlugin(plugins.BasePlugin[LegacyConfig]):
    """Collects the pages of a MkDocs build, and writes their sitemap when it ends."""

    def __init__(self) -> None:
        self._is_preview = self._is_dirty = False
        self._pages: dict[str, sitemap_ssg.HostPage] = {}
        self._ahead: sitemap_ssg.ReadAhead | None = None
        self._last_rendered = ""
        self._navigations: dict[str | None, Any] = {}

    def load_config(
        self, options: dict[str, Any], config_file_path: str | None = None
    ) -> tuple[ConfigErrors, ConfigWarnings]:
        """Check the options one by one, so that MkDocs can report each error under its key."""
        self.config = LegacyConfig((), config_file_path)
        self._started = time.time()
        self._project = Path(config_file_path or "mkdocs.yml").parent
        self._settings = sitemap_ssg.Settings()
        errors: ConfigErrors = []
        for key, value in options.items():
            try:
                self._settings = sitemap_ssg.parse_settings(
                    {key: value}, over=self._settings, relative_to=self._project
                )
            except sitemap_ssg.SitemapError as error:
                errors.append((key, ValidationError(str(error).removeprefix(f"{key}: "))))
        if not errors:  # Parse them again all together, so that their order does not matter.
            self._settings = sitemap_ssg.parse_settings(options, relative_to=self._project)
        return errors, []

    def on_startup(self, *, command: str, dirty: bool) -> None:
        """Note whether this is `mkdocs serve`, whose builds are only previews."""
        self._is_preview, self._is_dirty = command == "serve", dirty

    def on_page_content(self, html: str, /, **others: Any) -> str:
        """With `page_dates`, replace the date's tag before the search plugin reads the text."""
        return page_dates.mark_text(html) if self._settings.page_dates else html

    @plugins.event_priority(_LAST)
    def on_nav(self, nav: Any, /, *, config: MkDocsConfig, files: Files) -> None:
        """Keep the navigation of each language, for llms.txt."""
        self._navigations[_language(config)] = nav

    @plugins.event_priority(_LAST)
    def on_env(self, env: Any, /, *, config: MkDocsConfig, files: Files) -> None:
        """Collect the pages, now that every file has its final address.

        With mkdocs-static-i18n, this event comes once for each language.
        """
        self._pages |= {page.path: page for page in host_pages(files, config, _language(config))}

    @plugins.event_priority(_LAST)
    def on_page_context(self, context: Any, /, *, page: Page, **others: Any) -> None:
        """With `page_dates`, hand the theme a marker for the date, which is not known yet."""
        if self._settings.page_dates:
            page_dates.mark(page)

    def on_post_page(self, output: str, /, *, page: Page, config: MkDocsConfig) -> None:
        """Start reading the previous page, which MkDocs has written to disk by now."""
        if self._ahead is None:
            self._ahead = sitemap_ssg.ReadAhead(self._project, self._settings)
        else:
            self._ahead.add(self._last_rendered)
        self._last_rendered = page.file.abs_dest_path

    def on_build_error(self, *, error: Exception) -> None:
        """Forget the failed build's pages, since `mkdocs serve` reuses this plugin object."""
        self._pages, self._ahead = {}, None

    @plugins.event_priority(_LAST)
    def on_post_build(self, *, config: MkDocsConfig) -> None:
        """Write the sitemap. A missing `site_url` only warns; other errors fail the build."""
        if getattr(config.plugins.get("i18n"), "building", False):
            # mkdocs-static-i18n builds each further language inside the first one's build.
            # Wait for that outer build to end.
            return
        pages, ahead, self._pages, self._ahead = self._pages, self._ahead, {}, None
        host = sitemap_ssg.Host(
            name="MkDocs",
            folder=Path(config.site_dir),
            base_url=config.site_url or "",
            base_from="site_url",
            project=self._project,
            published=(Path(config.docs_dir),),
            menu=menu_of(item for nav in self._navigations.values() for item in nav),
            own_sitemap=_built_in_sitemap(config),
            started=self._started if self._is_dirty else 0,  # A clean build empties the folder.
        )
        try:
            sitemap_ssg.publish_build(
                host,
                [*template_pages(config), *pages.values()],
                self._settings,
                log,
                edit=partial(_run_hooks, config),
                is_preview=self._is_preview,
                read_ahead=ahead,
            )
        except sitemap_ssg.NoBaseUrlError as error:
            log.warning("sitemap: %s; set site_url in mkdocs.yml", error)
        except sitemap_ssg.SitemapError as error:
            raise PluginError(f"sitemap: {error}") from error


def _language(config: MkDocsConfig) -> str | None:
    """The language that mkdocs-static-i18n is building, if the site uses that plugin."""
    return getattr(config.plugins.get("i18n"), "current_language", None)


def _built_in_sitemap(config: MkDocsConfig) -> Path | None:
    """The sitemap.xml that MkDocs writes. None if it comes from the site's own template."""
    custom = config.theme.custom_dir
    is_custom = custom and Path(custom, "sitemap.xml").exists()
    return None if is_custom else Path(config.site_dir, "sitemap.xml")


def _run_hooks(config: MkDocsConfig, sitemap: sitemap_ssg.Sitemap) -> None:
    """Call each hook's and plugin's `edit_sitemap`. MkDocs would refuse a name with `on_`."""
    for plugin in config.plugins.values():
        if edit := getattr(plugin, "edit_sitemap", None):
            edit(sitemap)
