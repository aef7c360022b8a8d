"""`pfschemes plugins`."""

from dataclasses import asdict

import click

from pfschemes.cli.options import json_option
from pfschemes.cli.output import echo, echo_json, echo_table
from pfschemes.plugins import NO_PLUGINS, outside_plugins_allowed
from pfschemes.schemes.catalogue import default_catalogue

_MOST_NAMES = 12


@click.command("plugins")
@json_option
def command(as_json: bool) -> None:
    """List the plugins, what each adds and what failed.

    --no-plugins, or PFSCHEMES_NO_PLUGINS=1, turns off those that do not come with pfschemes.
    """
    from pfschemes.lint.inventory import inventory

    catalogue = default_catalogue()
    entries = inventory(catalogue)
    # The listing has the failures, so they need no warning after it.
    catalogue.registry.unreported_failures()
    if as_json:
        echo_json([asdict(entry) for entry in entries])
        return
    for entry in entries:
        echo(f"{entry.name} ({entry.distribution} {entry.version})", bold=True)
        adds = [(kind.replace("_", " "), _some(names)) for kind, names in entry.adds.items()]
        failures = [("FAILED", failure) for failure in entry.failures]
        echo_table([("from", entry.location or entry.module), *adds, *failures], indent=2)
    if not outside_plugins_allowed():
        echo(f"Outside plugins are turned off, by --no-plugins or {NO_PLUGINS}.")


def _some(names: list[str]) -> str:
    if len(names) <= _MOST_NAMES:
        return ", ".join(names)
    first = names[: _MOST_NAMES // 3]
    return f"{', '.join(first)} and {len(names) - len(first)} more (--json has them all)"
