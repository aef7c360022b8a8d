"""`pfschemes chain`."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from pfschemes._util.text import tidy_hex
from pfschemes.cli.options import json_option, params_option
from pfschemes.cli.output import TerminalProgress, echo, echo_json, echo_table
from pfschemes.errors import InputError, MissingExtraError
from pfschemes.schemes.catalogue import get_scheme
from pfschemes.schemes.explain import show_outcome
from pfschemes.schemes.scheme import Params, Scheme
from pfschemes.schemes.spec import GRADES

if TYPE_CHECKING:
    from pfschemes.chains.known import KnownChain
    from pfschemes.chains.locate import Place

_WRONG_CHECKPOINTS, _NOT_REACHED = 1, 3
_MOST_PREVIOUS = 1_000_000


@click.command("chain")
@click.argument("name", metavar="SCHEME")
@click.argument("game_hash", metavar="[HASH]", required=False)
@click.option(
    "--previous",
    type=click.IntRange(0, _MOST_PREVIOUS),
    default=0,
    metavar="N",
    help="Also list the results of the N games before it.",
)
@click.option(
    "--max-steps",
    type=click.IntRange(0),
    metavar="N",
    help="Stop a walk after N hashes.  [default: the chain's length]",
)
@click.option("--client-seed", "salt", help="The salt, where it is an input and no anchor has it.")
@params_option
@click.option("--summary", is_flag=True, help="Recompute every checkpointed game, and count them.")
@click.option("--check-checkpoints", "check", is_flag=True, help="Hash every checkpointed link.")
@click.option(
    "--save-checkpoints",
    "folder",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    metavar="FOLDER",
    help="Keep checkpoints from HASH down in this scheme folder. HASH must be public already.",
)
@json_option
def command(
    name: str,
    game_hash: str | None,
    previous: int,
    max_steps: int | None,
    salt: str | None,
    params: Params,
    summary: bool,
    check: bool,
    folder: Path | None,
    as_json: bool,
) -> int:
    """Walk a game's hash to its chain's anchor.

    Gives the game's number, era and result. Exits with 3 if it reaches no anchor, which is no
    proof of cheating. --summary and --check-checkpoints take no HASH.
    """
    from pfschemes.chains.checkpoints import make_checkpoints, write_checkpoints
    from pfschemes.chains.locate import locate

    scheme = get_scheme(name)
    scheme.read_params(params)
    if summary or check:
        if game_hash is not None or previous or folder or (summary and check):
            flag = "--summary" if summary else "--check-checkpoints"
            raise click.UsageError(f"{flag} covers whole chains, so give it alone, with no HASH")
        return _summarize(scheme, salt, params, as_json) if summary else _check(scheme, as_json)
    if game_hash is None:
        raise click.UsageError("give a game's HASH, or --summary, or --check-checkpoints")
    with TerminalProgress() as progress:
        place = locate(scheme, game_hash, max_steps=max_steps, progress=progress)
        facts = _facts(scheme, tidy_hex(game_hash), place, max_steps)
        _add_results(facts, scheme, place, previous, salt, params, progress)
        if place and folder:
            link = place.chains[0].link
            made = make_checkpoints(link, place.hash, place.steps, place.anchor.hash, progress)
            facts["checkpoints"] = str(write_checkpoints(made, folder))
    if as_json:
        echo_json(facts)
    else:
        _show(facts)
    return 0 if place else _NOT_REACHED


def _facts(
    scheme: Scheme, game_hash: str, place: "Place | None", max_steps: int | None
) -> dict[str, Any]:
    from pfschemes.chains.known import why_not_reached

    era = place.era if place else None
    return {
        "on_chain": place is not None,
        "steps": place and place.steps,
        "game": place and place.game,
        "outcome": None,
        "scheme": scheme.id,
        "era": era and era.id,
        "title": (era or scheme).title,
        "evidence": (era or scheme).evidence,
        "hash": game_hash,
        "anchor": place and place.anchor.hash,
        "derived": place and place.anchor.derived,
        "notes": list(_notes(scheme, place)) if place else [why_not_reached(scheme, max_steps)],
    }


def _notes(scheme: Scheme, place: "Place") -> Iterator[str]:
    from pfschemes.chains.known import DERIVED_NOTE

    if place.anchor.derived:
        yield DERIVED_NOTE
    if place.era is None:
        yield "no era played this hash: it is the chain's end, or outside their games"
    elif place.era.id != scheme.id:
        yield f"this game belongs to {place.era.id}, not {scheme.id}, and has that era's result"
    for chain in place.chains:
        if chain.covers(place.steps) and chain.era is not place.era:
            yield f"{chain.era.id} shares this chain, and where the eras divide is not known"


def _add_results(
    facts: dict[str, Any],
    scheme: Scheme,
    place: "Place | None",
    previous: int,
    salt: str | None,
    params: Params,
    progress: TerminalProgress,
) -> None:
    from pfschemes.chains.results import games_from

    games = []
    known_salt = salt or scheme.defaults.get("client_seed") or (place and place.anchor.salt)
    if "client_seed" in scheme.inputs and not known_salt and not previous:
        facts["notes"].append("for the game's result, give its salt with --client-seed")
        return
    try:
        start = place or facts["hash"]
        games = games_from(scheme, start, previous + 1, salt=salt, params=params, progress=progress)
    except MissingExtraError as error:
        # The place is worth having without the result.
        if previous:
            raise
        facts["notes"].append(str(error))
    if games and games[0].hash == facts["hash"]:
        facts["outcome"] = games.pop(0).outcome
    if previous:
        facts["previous"] = [game._asdict() for game in games]


def _show(facts: dict[str, Any]) -> None:
    if facts["on_chain"]:
        echo(f"On the chain of {facts['title']}", fg="green", bold=True)
    else:
        echo(f"Not placed on a chain of {facts['title']}", fg="yellow", bold=True)
    outcome, steps = facts["outcome"], facts["steps"]
    rows = {
        "game": facts["game"],
        "outcome": None if outcome is None else show_outcome(outcome),
        "era": facts["era"],
        "evidence": f"{facts['evidence']}: {GRADES[facts['evidence']]}",
        "steps": None if steps is None else f"{steps:,}",
        "derived anchor" if facts["derived"] else "anchor": facts["anchor"],
        "checkpoints": facts.get("checkpoints"),
    }
    echo_table([row for row in rows.items() if row[1] is not None], indent=2)
    for note in facts["notes"]:
        echo(f"note: {note}")
    if facts.get("previous"):
        echo()
        _show_games(facts["previous"])


def _show_games(games: list[dict[str, Any]]) -> None:
    label = next((key for key in ("game", "steps") if games[0][key] is not None), "back")
    columns = ["hash"] if games[0]["era"] == games[-1]["era"] else ["hash", "era"]
    rows = [
        [
            game.get(label, back),
            "undefined" if game["outcome"] is None else show_outcome(game["outcome"]),
            *(game[key] for key in columns),
        ]
        for back, game in enumerate(games, 1)
    ]
    echo_table([[label, "outcome", *columns], *rows], indent=2, right=(0, 1))


def _checkpointed(scheme: Scheme) -> list["KnownChain"]:
    from pfschemes.chains.known import chains_of

    if chains := [chain for chain in chains_of(scheme) if chain.checkpoints.links]:
        return chains
    raise InputError(f"{scheme.id} has no checkpoints; --save-checkpoints makes them from a hash")


def _check(scheme: Scheme, as_json: bool) -> int:
    from pfschemes.chains.checkpoints import BrokenCheckpointsError, check_checkpoints

    found = []
    with TerminalProgress() as progress:
        for chain in _checkpointed(scheme):
            entry = {"anchor": chain.anchor.hash, "links": chain.checkpoints.links, "error": None}
            try:
                check_checkpoints(chain.link, chain.checkpoints, progress)
            except BrokenCheckpointsError as error:
                entry["error"] = str(error)
            found.append(entry)
    ok = not any(entry["error"] for entry in found)
    if as_json:
        echo_json({"ok": ok, "chains": found})
    else:
        for entry in found:
            echo(entry["error"] or f"all {entry['links']:,} links to {entry['anchor']} hold")
    return 0 if ok else _WRONG_CHECKPOINTS


def _summarize(scheme: Scheme, salt: str | None, params: Params, as_json: bool) -> int:
    from pfschemes.chains.results import summarize

    # Of several chains, a salt picks its own.
    chains = _checkpointed(scheme)
    chains = [chain for chain in chains if salt and chain.anchor.salt == salt] or chains
    with TerminalProgress() as progress:
        found = [summarize(chain, salt=salt, params=params, progress=progress) for chain in chains]
    if as_json:
        echo_json({"scheme": scheme.id, "chains": [summary.as_dict() for summary in found]})
        return 0
    for summary in found:
        echo(f"{scheme.title}: {summary.games:,} games to {summary.chain.anchor.hash}", bold=True)
        counts = summary.counts | ({"undefined": summary.undefined} if summary.undefined else {})
        rows = [(name, f"{n:,}", f"{n / summary.games:.4%}") for name, n in counts.items()]
        echo_table(rows, indent=2, right=(1, 2))
        if best := summary.highest:
            where = f"{best.steps:,} steps up" if best.game is None else f"in game {best.game}"
            echo(f"  highest: {show_outcome(best.outcome)}, {where}")
    return 0
