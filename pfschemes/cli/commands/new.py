"""`pfschemes new`."""

import shlex
from pathlib import Path

import click

from pfschemes.cli.options import json_option
from pfschemes.cli.output import echo, echo_json
from pfschemes.schemes.catalogue import default_catalogue

_PATH = click.Path(path_type=Path)


@click.group("new")
def command() -> None:
    """Start a scheme file or a plugin of your own."""


@command.command("scheme")
@click.argument("path", type=_PATH, default="my-casino.yaml")
@json_option
def scheme(path: Path, as_json: bool) -> None:
    """Write a commented scheme file to PATH, by default my-casino.yaml."""
    from pfschemes.scaffold.starters import new_scheme

    path = new_scheme(path)
    _announce([path], [f"pfschemes check {shlex.quote(str(path))}"], as_json)


@command.command("plugin")
@click.argument("folder", type=_PATH, default="pfschemes-my-casino")
@json_option
def plugin(folder: Path, as_json: bool) -> None:
    """Write an installable plugin to FOLDER, whose name gives the site's.

    It has an entry point, a scheme in YAML, a scheme with a Python part, and tests.
    """
    from pfschemes.scaffold.starters import new_plugin

    files = new_plugin(folder, default_catalogue())
    commands = [f"cd {shlex.quote(str(folder))}", 'pip install -e ".[test]"', "pytest"]
    _announce(files, commands, as_json)


def _announce(files: list[Path], commands: list[str], as_json: bool) -> None:
    if as_json:
        echo_json({"files": list(map(str, files))})
        return
    for path in files:
        echo(f"wrote {path}")
    echo("Next:")
    for line in commands:
        echo(f"  {line}")
