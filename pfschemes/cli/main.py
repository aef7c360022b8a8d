"""The `pfschemes` command: finds the subcommand, and turns errors into messages and exit codes."""

import os
import pkgutil
import sys
import warnings

import click

from pfschemes.cli.output import echo, warn
from pfschemes.errors import PfschemesError, PluginError, UndefinedOutcomeError, shown, suggestion
from pfschemes.plugins import default_registry, installed_registry, overrides

WRONG_CALL, UNDEFINED, INTERRUPTED, CLOSED_PIPE = 2, 3, 130, 141


def _add_folders(context: click.Context, option: click.Parameter, folders: tuple[str, ...]) -> None:
    overrides.scheme_folders += folders


def _turn_off_plugins(context: click.Context, option: click.Parameter, off: bool) -> None:
    overrides.no_plugins |= off


_EVERYWHERE = [
    click.Option(
        ["--schemes-dir"],
        multiple=True,
        metavar="FOLDER",
        expose_value=False,
        callback=_add_folders,
        help="A folder of your own schemes. May be repeated.",
    ),
    click.Option(
        ["--no-plugins"],
        is_flag=True,
        expose_value=False,
        is_eager=True,
        callback=_turn_off_plugins,
        help="Load no outside plugins.",
    ),
]


class _Commands(click.Group):
    """The commands that plugins register, each imported only when it is used."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(default_registry().table("commands"))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        # Ours are found without loading outside plugins, which a later option may yet turn off.
        registry = installed_registry(False)
        if cmd_name not in registry.table("commands"):
            registry = default_registry()
        if cmd_name not in registry.table("commands"):
            hint = suggestion(cmd_name, self.list_commands(ctx))
            raise click.UsageError(f"unknown command {shown(cmd_name)}{hint}", ctx)
        found = registry.find("commands", cmd_name)
        ctx.meta["plugin"] = found.plugin
        command = found.thing
        if isinstance(command, str):
            command = found.plugin.guard(lambda: pkgutil.resolve_name(found.thing))
        if not isinstance(command, click.Command):
            raise PluginError(
                f"plugin {shown(found.plugin.name)}: {cmd_name} is not a click command"
            )
        for leaf in command.commands.values() if isinstance(command, click.Group) else [command]:
            taken = {flag for option in leaf.params for flag in option.opts}
            leaf.params += [option for option in _EVERYWHERE if option.opts[0] not in taken]
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        rows = []
        for name in self.list_commands(ctx):
            try:
                command = self.get_command(ctx, name)
                rows.append((name, command.get_short_help_str(70) if command else ""))
            except PfschemesError as error:
                rows.append((name, f"unavailable: {error}"))
        with formatter.section("Commands"):
            formatter.write_dl(rows)

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            # A reader that stops early, such as `head`, must not cause the code for "failed".
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            return CLOSED_PIPE
        except (PfschemesError, click.ClickException, click.exceptions.Exit, click.Abort, OSError):
            raise
        except Exception as error:
            plugin = ctx.meta.get("plugin")
            if plugin is None or plugin.first_party:
                raise
            raise plugin.failure(error) from error


@click.group(
    "pfschemes",
    cls=_Commands,
    params=list(_EVERYWHERE),
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(package_name="pfschemes", message="%(package)s %(version)s")
def cli() -> None:
    """Check provably fair casino results on any site, offline.

    Exit codes: 0 verified, 1 failed, 2 a wrong call or unusable input, 3 could not check it all.
    """


def run(arguments: list[str] | None = None) -> int:
    """Run a command line, and give its exit code."""
    try:
        with warnings.catch_warnings():
            warnings.showwarning = lambda message, *_, **__: warn(message)
            code = cli.main(arguments, "pfschemes", standalone_mode=False)
    except click.exceptions.NoArgsIsHelpError as error:
        click.echo(error.format_message(), err=True)
        return WRONG_CALL
    except click.ClickException as error:
        return _fail(error.format_message(), WRONG_CALL)
    except UndefinedOutcomeError as error:
        return _fail(str(error), UNDEFINED)
    except PfschemesError as error:
        return _fail(str(error), WRONG_CALL)
    except OSError as error:
        file = f"{error.filename}: " if error.filename else ""
        return _fail(f"{file}{error.strerror or error}", WRONG_CALL)
    except click.Abort:
        return _fail("interrupted", INTERRUPTED)
    finally:
        for plugin, failure in default_registry().unreported_failures():
            warn(f"plugin {shown(plugin.name)}: {failure}")
        overrides.clear()
    return code if isinstance(code, int) else 0


def _fail(message: str, code: int) -> int:
    for line in message.split("\n"):
        echo(f"error: {line}", err=True)
    return code
