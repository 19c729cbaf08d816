"""Commands whose flags come from the settings."""

import os
import re
import sys
from collections.abc import Callable, Iterable
from functools import cached_property
from typing import Any

import click
from click.core import ParameterSource
from msgspec import inspect, structs

from sitemap_ssg import SettingsError
from sitemap_ssg.base import urls
from sitemap_ssg.base.datafile import as_list
from sitemap_ssg.cli.app import main
from sitemap_ssg.settings import OPTIONS, Group, Settings, load_config, parse_settings
from sitemap_ssg.settings.jobs import names_in
from sitemap_ssg.settings.parse import kind_of

PATH_OR_DASH = click.Path(readable=False, allow_dash=True)
"""The type of an argument that the shell completes as a path. The job itself checks the value."""
_DEFAULTS = Settings()


def with_defaults(settings: Settings, names: Iterable[str]) -> Settings:
    """The settings, with those that are named put back to their defaults."""
    return structs.replace(settings, **{name: getattr(_DEFAULTS, name) for name in names})


def flag_of(name: str) -> str:
    """The flag of a setting: `base_url` is `--base-url`."""
    return "--" + name.replace("_", "-")


class SettingFlag(click.Option):
    """A setting as a flag. Its value stays text, for the one parser of settings to check."""

    def __init__(self, name: str) -> None:
        option, kind, flag = OPTIONS[name], kind_of(name), flag_of(name)
        self.group, default = option.group, getattr(_DEFAULTS, name)
        self._shown = [flag]
        details: dict[str, Any] = {
            "metavar": option.metavar,
            "multiple": isinstance(kind, inspect.VarTupleType),
        }
        text = option.help
        if isinstance(kind, inspect.BoolType):
            negative = "--no-" + flag[2:]
            # Both forms work, so that a flag can undo a config. The help shows the one that
            # changes the default.
            self._shown = {True: [negative], False: [flag], None: [flag, negative]}[default]
            text = f"Do not {text[0].lower()}{text[1:]}" if default else text
            flag, details = f"{flag}/{negative}", {}
        elif isinstance(kind, inspect.LiteralType):
            details = {
                "type": click.Choice(kind.values, case_sensitive=False),
                "metavar": "|".join(map(str, kind.values)),
            }
        elif option.is_path:
            details["type"] = click.Path(readable=False)
        is_text_or_number = isinstance(default, str | int | float) and not isinstance(default, bool)
        if option.unset:
            zero = "0: " if default == 0 else ""
            text += f" [{zero}{option.unset.replace('`', '')}]"
        elif default and is_text_or_number and option.metavar != "RE":
            text += f" [{default}]"
        super().__init__(
            [*filter(None, [option.short]), flag, name], help=text, default=None, **details
        )

    @property
    def spelling(self) -> str:
        """The flag as the help shows it, with its short form."""
        return ", ".join([flag for flag in self.opts if not flag.startswith("--")] + self._shown)

    def get_help_record(self, ctx: click.Context) -> tuple[str, str]:
        """The flag's line in the help."""
        return f"{self.spelling} {self.metavar or ''}".strip(), self.help or ""


class Command(click.Command):
    """Passes its callback one `settings`: defaults, then the config file, then flags."""

    def __init__(
        self,
        *args: Any,
        settings: Iterable[Group | str],
        not_from_found_config: Iterable[str] = (),
        site_argument: str = "",
        **kwargs: Any,
    ) -> None:
        """A config that is found, not named, never gives the settings in `not_from_found_config`.

        A command that is given a URL ignores such a config, unless its `site_argument` is a folder.
        """
        super().__init__(*args, **kwargs)
        self._names = names_in(tuple(settings))
        self._not_from_found_config, self._site_argument = not_from_found_config, site_argument

    @cached_property
    def _flags(self) -> list[click.Parameter]:
        """The flags of the settings. They are made late, since `sitemap --help` needs none."""
        text = "Read settings from this YAML or TOML file, not from sitemap.yml or pyproject.toml."
        config = click.Option(["--config"], type=click.Path(), metavar="FILE", help=text)
        flags: list[click.Parameter] = [config, *map(SettingFlag, self._names)]
        if "sources" in self._names:  # The help of --sources names it.
            flags.append(click.Option(["--no-sources"], is_flag=True, hidden=True))
        return flags

    def get_params(self, ctx: click.Context) -> list[click.Parameter]:
        """The command's own parameters, and then the flags of its settings."""
        return [*super().get_params(ctx), *self._flags]

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        """Write the options in the help, under the headings of their groups."""
        sections: dict[str, list[tuple[str, str]]] = {}
        for param in self.get_params(ctx):
            if isinstance(param, click.Option) and (record := param.get_help_record(ctx)):
                sections.setdefault(getattr(param, "group", "Options"), []).append(record)
        for title, records in sections.items():
            with formatter.section(title):
                formatter.write_dl(records)

    def invoke(self, ctx: click.Context) -> Any:
        """Run the command with its settings."""
        flags = {name: ctx.params.pop(name) for name in self._names}
        settings = self._config(ctx.params.pop("config"), ctx)
        typed = {
            name: flags[name]
            for name in flags
            if ctx.get_parameter_source(name) is ParameterSource.COMMANDLINE
        }
        if ctx.params.pop("no_sources", False):
            typed["sources"] = False
        try:
            settings = parse_settings(typed, over=settings)
        except SettingsError as error:
            message = re.sub(r"^\w+(?=:)", lambda name: flag_of(name[0]), str(error))
            raise SettingsError(message) from error
        needs_password = settings.user and "user" in flags and "SITEMAP_PASSWORD" not in os.environ
        if needs_password and sys.stdin.isatty():
            os.environ["SITEMAP_PASSWORD"] = click.prompt(
                f"Password for {settings.user}", hide_input=True, err=True
            )
        ctx.params["settings"] = settings
        return super().invoke(ctx)

    def _config(self, named: str | None, ctx: click.Context) -> Settings:
        """The settings of the `named` config, or what applies of one in the working folder."""
        if named:
            return load_config(named)
        arguments = [item for value in ctx.params.values() for item in as_list(value)]
        ignored = [*self._not_from_found_config]
        # A config in the working folder describes the local site, and not a site on the web.
        if "url" in ctx.params or any(map(urls.is_web, arguments)):
            if not os.path.isdir(ctx.params.get(self._site_argument, "")):
                return _DEFAULTS
            ignored += names_in((Group.NETWORK,))  # Its credentials must not go to that URL's host.
        return with_defaults(load_config(besides=ctx.params.get("file") or ""), ignored)


def command(
    name: str, *settings: Group | str, examples: str, **details: Any
) -> Callable[[Callable[..., None]], click.Command]:
    """Declare a command that has flags for these settings and groups of settings."""
    lines = (f"  {line.strip()}" for line in examples.strip().splitlines())
    epilog = "\n".join(["\b", "Examples:", *lines])  # `\b` keeps click from wrapping the lines.
    return main.command(
        name, cls=Command, settings=(*settings, Group.MESSAGES), epilog=epilog, **details
    )
