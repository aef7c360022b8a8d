"""`pfschemes show`."""

import shutil
import textwrap

import click

from pfschemes.cli.options import json_option
from pfschemes.cli.output import echo, echo_json, echo_table
from pfschemes.schemes.catalogue import default_catalogue
from pfschemes.schemes.explain import show_outcome

_WIDEST = 100
_NARROWEST = 40


@click.command("show")
@click.argument("name", metavar="SCHEME")
@json_option
def command(name: str, as_json: bool) -> None:
    """Describe a scheme: its inputs, calculation, bet rule and evidence.

    SCHEME is a catalogue id or a YAML file.
    """
    from pfschemes.reports.description import description, example_command, sections

    catalogue = default_catalogue()
    scheme = catalogue.get(name)
    if as_json:
        echo_json(description(scheme, catalogue))
        return
    echo(f"{scheme.title} ({scheme.id})", bold=True)
    for line in _wrapped(scheme.description, 0):
        echo(line)
    for heading, lines in sections(scheme, catalogue):
        _echo_section(heading, lines)
    if example := example_command(scheme):
        echo()
        echo("Example", bold=True)
        echo(f"  {example}")
        echo(f"  gives {show_outcome(scheme.vectors[0].outcome)}; add --explain to see how")


def _echo_section(heading: str, lines: list[tuple[str, str]]) -> None:
    echo()
    echo(heading, bold=True)
    margin = max(len(label) for label, _ in lines) + 4
    rows = [
        ("" if number else label, part)
        for label, text in lines
        for number, part in enumerate(_wrapped(text, margin))
    ]
    echo_table(rows, indent=2)


def _wrapped(text: str, margin: int) -> list[str]:
    """Broken only at spaces, so that a hash or a path can be copied whole."""
    width = max(min(shutil.get_terminal_size((_WIDEST, 0)).columns, _WIDEST) - margin, _NARROWEST)
    return textwrap.wrap(text, width, break_long_words=False, break_on_hyphens=False)
