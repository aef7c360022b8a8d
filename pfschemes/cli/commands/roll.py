"""`pfschemes roll`."""

import sys
from collections.abc import Iterator

import click

from pfschemes.cli.options import json_option, params_option
from pfschemes.cli.output import TerminalProgress, echo, echo_json, echo_table
from pfschemes.cli.roll_lines import roll_lines
from pfschemes.errors import InputError, UndefinedOutcomeError
from pfschemes.schemes.catalogue import get_scheme
from pfschemes.schemes.scheme import Params, Scheme


@click.command("roll")
@click.argument("name", metavar="SCHEME")
@click.option("--server-seed", required=True, help="The revealed seed, or a chain game's hash.")
@click.option("--client-seed", help="The player's seed, or a chain game's salt.")
@click.option("--nonce", type=int, help="The first bet's nonce.  [default: the scheme's first]")
@click.option("--count", type=click.IntRange(1, 10**15), default=1, help="How many bets to roll.")
@params_option
@click.option("--explain", is_flag=True, help="Show each step from the seeds to the result.")
@json_option
def command(
    name: str,
    server_seed: str,
    client_seed: str | None,
    nonce: int | None,
    count: int,
    params: Params,
    explain: bool,
    as_json: bool,
) -> None:
    """Compute results from revealed seeds.

    SCHEME is a catalogue id or a YAML file. Exits with 3 if a result is undefined.
    """
    scheme = get_scheme(name)
    first = int(scheme.defaults.get("nonce", scheme.nonces.first[0])) if nonce is None else nonce
    nonces = range(first, first + count)
    if "nonce" not in scheme.inputs and count > 1:
        hint = '; "pfschemes chain" lists earlier games' if scheme.chain else ""
        raise InputError(f"{scheme.id} has no nonce, so --count has nothing to count{hint}")
    roll = _explain if explain else _roll
    reasons = list(dict.fromkeys(roll(scheme, server_seed, client_seed, nonces, params, as_json)))
    if reasons:
        raise UndefinedOutcomeError(f"no outcome: {'; '.join(reasons[:3])}")


def _roll(
    scheme: Scheme, server: str, client: str | None, nonces: range, params: Params, as_json: bool
) -> Iterator[str]:
    """Print the results, and give the reason for each kind that is missing."""
    done = 0
    with TerminalProgress() as progress:
        for outcomes in scheme.roll_chunks(server, client, nonces, params):
            labels = nonces[done : done + len(outcomes)] if "nonce" in scheme.inputs else None
            sys.stdout.write(roll_lines(outcomes, labels, as_json))
            yield from (failure.message for failure, _ in outcomes.errors.items())
            done += len(outcomes)
            if not sys.stdout.isatty():
                progress("rolling", done, len(nonces))
    sys.stdout.flush()


def _explain(
    scheme: Scheme, server: str, client: str | None, nonces: range, params: Params, as_json: bool
) -> Iterator[str]:
    for nonce in nonces:
        label = nonce if "nonce" in scheme.inputs else None
        explanation = scheme.explain(server, client, nonce, params)
        if as_json:
            echo_json(
                {"nonce": label, "outcome": explanation.outcome, "explain": explanation.as_dict()}
            )
        else:
            echo(
                f"{scheme.title} ({scheme.id})" + f", nonce {nonce}" * (label is not None),
                bold=True,
            )
            seeds = {"server seed": server, "client seed": client}
            given = [(name, f'"{seed}"') for name, seed in seeds.items() if seed is not None]
            echo_table([*given, *explanation.lines()], indent=2)
        if explanation.error:
            yield explanation.error
