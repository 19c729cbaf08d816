"""Write the sitemap, check it, and compare the build with the live site."""

import json

import click
from msgspec import structs

import sitemap_ssg as api
from sitemap_ssg.base import urls
from sitemap_ssg.base.log import Log, count, quoted
from sitemap_ssg.cli import changes, findings
from sitemap_ssg.cli.action import runner, summary
from sitemap_ssg.cli.options import with_defaults
from sitemap_ssg.cli.terminal import say
from sitemap_ssg.jobs.discovery import is_first_deploy
from sitemap_ssg.jobs.generate import generate
from sitemap_ssg.policy.loss import gate
from sitemap_ssg.settings import Group, Settings
from sitemap_ssg.settings.jobs import names_in
from sitemap_ssg.settings.secrets import has_indexnow_key
from sitemap_ssg.sitemaps.walk import Walk


def after_build() -> None:
    """Run the stage. It compares even after `check` fails, so that one run shows every fault."""
    folder, strict = runner.given("path"), runner.given("strict").lower()
    if not folder:
        raise api.SettingsError("after-build needs the input path: the folder of the built site")
    if strict not in ("true", "false"):
        raise api.SettingsError(f"the input strict must be true or false, not {quoted(strict)}")
    settings = _settings()
    base = _write(folder, settings)
    errors = _check(folder, settings)
    live = urls.with_scheme(runner.given("live-url") or base)
    diff = _compare(live, folder, settings, is_strict=strict == "true")
    gate(diff, is_strict=strict == "true", max_removed=None)
    if errors:
        raise api.SitemapError(f"sitemap check found {count(errors, 'error')}")
    file = runner.changes_file()
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(json.dumps({"base_url": base, "urls": diff.urls}), encoding="utf-8")


def _settings() -> Settings:
    named = runner.given("config")
    settings = api.load_config(named or None)
    if not named:  # As in `diff`, the credentials of a config that was only found are not sent.
        settings = with_defaults(settings, names_in((Group.NETWORK,)))
    overrides = {
        "base_url": runner.given("base-url") or settings.base_url,
        "kind": "build",
        "indexnow_key_file": has_indexnow_key(),
        "ping": False,  # It would announce pages before they are up.
    }
    if runner.is_pull_request():
        settings = structs.replace(settings, email_report=None)
    return api.parse_settings(overrides, over=settings)


def _write(folder: str, settings: Settings) -> str:
    """Write the sitemap, unless a plugin has written it, and return the site's base URL."""
    scans: list[api.Sitemap] = []

    def scan() -> api.Sitemap:
        scans.append(api.scan_dir(folder, settings=settings))
        return scans[0]

    lines = generate(scan, settings, say).summary()
    runner.append("GITHUB_STEP_SUMMARY", ["## Sitemap", "", *summary.block("\n".join(lines))])
    return scans[0].base_url or ""


def _check(folder: str, settings: Settings) -> int:
    """Check the built site, show the findings, and return the number of errors."""
    codes = findings.codes_in([runner.given("ignore")])
    found = api.check(folder, ignore=codes, settings=settings)
    for line in findings.as_annotations(found):
        click.echo(line)
    runner.append("GITHUB_STEP_SUMMARY", [f"Check: {findings.summary(found)}.", ""])
    return findings.error_count(found)


def _compare(live: str, folder: str, settings: Settings, *, is_strict: bool) -> api.Diff:
    """Show and return how the build differs from the live site. With none, every URL is added."""
    try:
        with Walk(live, settings, Log(), follow=False) as walk:
            is_first = is_first_deploy(walk)
        diff = api.diff(None if is_first else live, folder, say=say, settings=settings)
    except api.SitemapError as error:
        if is_strict:
            raise api.SitemapError(f"{error}. To deploy all the same, set strict: false") from error
        runner.annotate("warning", f"nothing was compared: {error}")
        runner.append("GITHUB_OUTPUT", ["first-deploy=false"])
        return api.diff(None, folder, say=say, settings=settings)
    runner.append("GITHUB_OUTPUT", [f"first-deploy={str(is_first).lower()}"])
    say("summary", changes.summary(diff))
    for line in changes.as_annotations(diff, "error" if is_strict else "warning"):
        click.echo(line)
    first = ["This is a first deploy: the live site answers 404 for its sitemap.", ""]
    runner.append("GITHUB_STEP_SUMMARY", first if is_first else summary.fates(diff))
    if any(gone.fate is api.Fate.LOST for gone in diff.fates or ()):
        _suggest_redirects(live, folder, settings)
    return diff


def _suggest_redirects(live: str, folder: str, settings: Settings) -> None:
    """Add redirects to the summary. A failure only warns, so the gate still gives its verdict."""
    try:
        found = api.redirects(live, folder, say=say, settings=settings)
        runner.append("GITHUB_STEP_SUMMARY", list(summary.suggested(found)))
    except api.SitemapError as error:
        runner.annotate("warning", f"no redirects are suggested: {error}")
