"""`pfschemes list`."""

import click

from pfschemes.cli.options import json_option
from pfschemes.cli.output import echo, echo_json, echo_table, warn
from pfschemes.errors import suggestion
from pfschemes.reports.description import select_schemes, summary
from pfschemes.schemes.catalogue import Catalogue, default_catalogue
from pfschemes.schemes.definition import site_of
from pfschemes.schemes.scheme import Scheme
from pfschemes.schemes.spec import GRADES

Names = tuple[str, ...]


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
def command(sites: Names, games: Names, grades: Names, as_json: bool) -> None:
    """List the schemes, each with its grade of evidence.

    Each filter may be repeated. A file that does not load is reported, and the rest are listed.
    """
    catalogue = default_catalogue()
    schemes, problems = select_schemes(catalogue, sites, games, grades)
    if as_json:
        echo_json([summary(scheme) for scheme in schemes])
    elif schemes:
        _echo_schemes(schemes)
    for problem in problems:
        warn(problem)
    if not schemes:
        warn(f"no scheme matches{_hint(catalogue, sites, games)}")


def _echo_schemes(schemes: list[Scheme]) -> None:
    echo_table(
        [
            ("ID", "EVIDENCE", "TITLE"),
            *((scheme.id, scheme.evidence, scheme.title) for scheme in schemes),
        ]
    )
    echo()
    shown = {scheme.evidence for scheme in schemes}
    echo_table((grade, meaning) for grade, meaning in GRADES.items() if grade in shown)
    echo()
    echo('"pfschemes show ID" tells what a scheme needs.')


def _hint(catalogue: Catalogue, sites: Names, games: Names) -> str:
    """A known name near to one that is not."""
    ids = catalogue.ids()
    known_sites, known_games = set(map(site_of, ids)), {name.rpartition("/")[2] for name in ids}
    for given, known in ((sites, known_sites), (games, known_games)):
        for name in given:
            if name.lower() not in known and (hint := suggestion(name, sorted(known))):
                return hint
    return ""
