"""`pfschemes house`."""

import json
import sys
from collections.abc import Mapping
from typing import Any

import click

import pfschemes
from pfschemes.cli.options import json_option, params_option
from pfschemes.cli.output import TerminalProgress, echo_json, echo_table, warn
from pfschemes.schemes.explain import show_outcome

_database = click.argument("database", metavar="DB", type=click.Path(dir_okay=False))
_player = click.option("--player", default="default", show_default=True, help="Whose seeds.")
_any_player = click.option("--player", help="One player's alone.  [default: everyone's]")


@click.group("house")
def command() -> None:
    """Run a game: commit, take bets, rotate and reveal.

    DB is an SQLite file that holds one scheme, and the seeds and bets of any number of players.
    """


@command.command("open")
@_database
@click.option("--scheme", metavar="SCHEME", help="A catalogue id or a YAML file, for a new DB.")
@_player
@json_option
def open_(database: str, scheme: str | None, player: str, as_json: bool) -> None:
    """Show a player's commitments, making the database and their seeds if need be."""
    with pfschemes.House(database, scheme) as house:
        _show({"scheme": house.scheme.id, **house.open(player)._asdict()}, as_json)


@command.command()
@_database
@click.option("--client-seed", required=True, help="The player's seed.")
@params_option
@_player
@click.option("--bet-id", help="A retry with the same id gives the same bet, and takes no other.")
@click.option("--stake", help="An amount, to be settled by the scheme's bet rule.")
@click.option("--currency", help="The stake's currency.")
@click.option("--commitment", help="Refuse the bet unless this is the seed in play.")
@json_option
def bet(database: str, as_json: bool, **request: Any) -> None:
    """Take a bet at the seed pair's next nonce."""
    with pfschemes.House(database) as house:
        _show(house.bet(**request).as_dict(), as_json)


@command.command()
@_database
@_player
@json_option
def rotate(database: str, player: str, as_json: bool) -> None:
    """Reveal a player's seed, and put the next one in play."""
    with pfschemes.House(database) as house:
        _show(house.rotate(player)._asdict(), as_json)


@command.command()
@_database
@_any_player
@json_option
def seeds(database: str, player: str | None, as_json: bool) -> None:
    """List the seeds that have been revealed."""
    with pfschemes.House(database) as house:
        revealed = house.revealed(player)
    if as_json:
        echo_json([seed._asdict() for seed in revealed])
    else:
        echo_table([("player", "commitment", "server seed"), *(seed[:3] for seed in revealed)])


@command.command()
@_database
@_any_player
@click.option("--pending", is_flag=True, help="Add the bets on seeds in play, without the seeds.")
@click.option("--json", is_flag=True, expose_value=False, help="The output is JSON Lines anyway.")
def export(database: str, player: str | None, pending: bool) -> None:
    """Print the bets on revealed seeds, one a line, for verify."""
    with pfschemes.House(database) as house, TerminalProgress() as progress:
        # Counted first, so that a rotation meanwhile cannot hide bets without a word.
        waiting = house.pending(player)
        for done, record in enumerate(house.export(player, pending=pending), 1):
            sys.stdout.write(json.dumps(record) + "\n")
            if done % 10_000 == 0 and not sys.stdout.isatty():
                progress("exporting", done, None)
        sys.stdout.flush()
    if waiting:
        fate = "cannot be verified yet" if pending else "left out (--pending adds them)"
        warn(f'bets on seeds still in play {fate}: {waiting:,}; "house rotate" reveals a seed')


def _show(fields: Mapping[str, Any], as_json: bool) -> None:
    if as_json:
        echo_json(fields)
        return
    rows: list[tuple[str, object]] = []
    for name, value in fields.items():
        if isinstance(value, Mapping):
            rows += value.items()
        else:
            rows.append((name.replace("_", " "), show_outcome(value)))
    echo_table(rows)
