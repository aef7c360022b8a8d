"""`pfschemes list` and `pfschemes show`, which tell what the catalogue holds."""

import shutil
import textwrap

import click

from pfschemes.cli.options import json_option
from pfschemes.cli.output import echo, echo_json, echo_table, warn
from pfschemes.errors import suggestion
from pfschemes.reports import description
from pfschemes.schemes.catalogue import Catalogue, default_catalogue
from pfschemes.schemes.definition import site_of
from pfschemes.schemes.explain import show_outcome
from pfschemes.schemes.spec import GRADES

Names = tuple[str, ...]
_WIDEST, _NARROWEST = 100, 40


@click.command("list")
@click.option("--site", "sites", multiple=True, metavar="SITE", help="Only this site's schemes.")
@click.option("--game", "games", multiple=True, metavar="GAME", help="Only this game, on any site.")
@click.option(
    "--evidence",
    "grades",
    multiple=True,
    type=click.Choice(list(GRADES), case_sensitive=False),
    help="Only this grade of evidence.",
)
@json_option
def list_(sites: Names, games: Names, grades: Names, as_json: bool) -> None:
    """List the schemes, each with its grade of evidence.

    Each filter may be repeated. A file that does not load is reported, and the rest are listed.
    """
    catalogue = default_catalogue()
    schemes, problems = description.select_schemes(catalogue, sites, games, grades)
    if as_json:
        echo_json([description.summary(scheme) for scheme in schemes])
    elif schemes:
        rows = [(scheme.id, scheme.evidence, scheme.title) for scheme in schemes]
        echo_table([("ID", "EVIDENCE", "TITLE"), *rows])
        echo()
        shown = {scheme.evidence for scheme in schemes}
        echo_table((grade, meaning) for grade, meaning in GRADES.items() if grade in shown)
        echo()
        echo('"pfschemes show ID" tells what a scheme needs.')
    for problem in problems:
        warn(problem)
    if not schemes:
        warn(f"no scheme matches{_hint(catalogue, sites, games)}")


def _hint(catalogue: Catalogue, sites: Names, games: Names) -> str:
    """A known name near to one that is not."""
    ids = catalogue.ids()
    known_sites, known_games = set(map(site_of, ids)), {name.rpartition("/")[2] for name in ids}
    for given, known in ((sites, known_sites), (games, known_games)):
        for name in given:
            if name.lower() not in known and (hint := suggestion(name, sorted(known))):
                return hint
    return ""


@click.command("show")
@click.argument("name", metavar="SCHEME")
@json_option
def show(name: str, as_json: bool) -> None:
    """Describe a scheme: its inputs, calculation, bet rule and evidence.

    SCHEME is a catalogue id or a YAML file.
    """
    catalogue = default_catalogue()
    scheme = catalogue.get(name)
    if as_json:
        echo_json(description.description(scheme, catalogue))
        return
    echo(f"{scheme.title} ({scheme.id})", bold=True)
    for line in _wrapped(scheme.description, 0):
        echo(line)
    for heading, lines in description.sections(scheme, catalogue):
        _echo_section(heading, lines)
    if example := description.example_command(scheme):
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
