"""`pfschemes roll`."""

import json
import sys
from collections.abc import Iterator
from functools import lru_cache

import click

from pfschemes.batches import Outcomes
from pfschemes.cli.options import json_option, params_option
from pfschemes.cli.output import TerminalProgress, echo, echo_json, echo_table, printable
from pfschemes.errors import InputError, UndefinedOutcomeError
from pfschemes.schemes.catalogue import get_scheme
from pfschemes.schemes.explain import show_outcome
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
            sys.stdout.write(_lines(outcomes, labels, as_json))
            yield from (failure.message for failure, _ in outcomes.errors.items())
            done += len(outcomes)
            if not sys.stdout.isatty():
                progress("rolling", done, len(nonces))
    sys.stdout.flush()


def _lines(outcomes: Outcomes, nonces: range | None, as_json: bool) -> str:
    """A line for each bet. `nonces` is None for a scheme that has none, and so only one bet."""
    show = _json_text if as_json else _plain_text
    texts = [
        f"[{', '.join(map(show, outcome))}]" if isinstance(outcome, list) else show(outcome)
        for outcome in outcomes.tolist()
    ]
    rows = zip(nonces or ["null"], texts, strict=True)
    if as_json:
        return "".join([f'{{"nonce": {nonce}, "outcome": {text}}}\n' for nonce, text in rows])
    if nonces is None:
        return f"{texts[0]}\n"
    return "".join([f"nonce {nonce}: {text}\n" for nonce, text in rows])


# Writing a result costs more than rolling it, and results repeat, so their texts are remembered.
_json_text = lru_cache(2**16, typed=True)(json.dumps)


@lru_cache(2**16, typed=True)
def _plain_text(item: object) -> str:
    return "undefined" if item is None else printable(show_outcome(item))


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
            title = f"{scheme.title} ({scheme.id})"
            echo(title if label is None else f"{title}, nonce {nonce}", bold=True)
            seeds = {"server seed": server, "client seed": client}
            given = [(name, f'"{seed}"') for name, seed in seeds.items() if seed is not None]
            echo_table([*given, *explanation.lines()], indent=2)
        if explanation.error:
            yield explanation.error
