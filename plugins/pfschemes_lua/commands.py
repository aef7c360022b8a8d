"""`pfschemes simulate` and `pfschemes replay`."""

from functools import partial
from pathlib import Path
from typing import Any

import click

import pfschemes
import pfschemes_lua
from pfschemes import (
    InputError,
    TerminalProgress,
    echo,
    echo_json,
    json_option,
    params_option,
    replacing,
)
from pfschemes_lua.settings import DEFAULT_SCHEME, MAX_REPLAYED_BETS

_FILE = click.Path(dir_okay=False, path_type=Path)


@click.command("simulate")
@click.argument("script", type=_FILE)
@click.option("--server-seed", required=True, help="The first server seed; others derive from it.")
@click.option("--client-seed", required=True, help="The player's seed.")
@click.option("--bets", type=int, required=True, help="The most bets to place.")
@click.option("--balance", required=True, metavar="AMOUNT", help="The starting balance.")
@click.option("--scheme", default=DEFAULT_SCHEME, show_default=True, help="A dice scheme.")
@params_option
@click.option(
    "--runs", type=int, default=1, help="Play on this many seeds, for the chance of ruin."
)
@click.option("--out", type=_FILE, help="Write a run file that anyone can replay.")
@click.option("--history", type=_FILE, help="Write the bets for verify, as .csv or JSON Lines.")
@click.option("--chart", type=_FILE, help="Write the balance chart as SVG.")
@click.option("--quiet", is_flag=True, help="Hide what the script prints.")
@json_option
def simulate(
    script: Path, out: Path | None, chart: Path | None, quiet: bool, as_json: bool, **options: Any
) -> None:
    """Run a Lua dice strategy on a seed pair.

    SCRIPT is written for DiceBot's programmer mode, and runs in a sandbox. No real bet is placed.
    """
    from pfschemes_lua import display

    _check_outputs([script, Path(options["scheme"])], [out, chart, options["history"]])
    on_print = None if quiet else partial(_show_printed, err=as_json)
    with TerminalProgress() as progress:
        run = pfschemes_lua.simulate(script, on_print=on_print, progress=progress, **options)
    if out:
        run.save(out)
    if chart:
        with replacing(chart) as draft:
            draft.write_bytes(display.balance_chart(run).encode())
    if as_json:
        echo_json(run.summary)
    else:
        display.show_run(run)


def _check_outputs(inputs: list[Path], outputs: list[Path | None]) -> None:
    """Find a wrong name before the run, which may be long."""
    taken = {path.resolve() for path in inputs}
    for path in filter(None, outputs):
        if path.resolve() in taken:
            raise InputError(f"{path} is an input or another output; choose another name")
        if not path.parent.is_dir():
            raise InputError(f"{path}: there is no folder {path.parent}")
        taken.add(path.resolve())


def _show_printed(text: str, *, err: bool) -> None:
    for line in text.expandtabs().splitlines() or [""]:
        echo(line, err=err)


@click.command("replay")
@click.argument("files", metavar="RUN.json...", nargs=-1, required=True)
@click.option("--scheme", metavar="FILE", help="The scheme for runs that were made on a YAML file.")
@click.option(
    "--max-bets",
    type=click.IntRange(1),
    default=MAX_REPLAYED_BETS,
    show_default=True,
    help="Leave a longer run unchecked.",
)
@json_option
def replay(files: tuple[str, ...], scheme: str | None, max_bets: int, as_json: bool) -> int:
    """Rerun run files, and rank those that reproduce.

    The ranking is by profit. Exits with 1 if any file does not reproduce. A replay cannot show
    that the seeds were not cherry-picked.
    """
    from pfschemes_lua import display

    stand_in = pfschemes.get_scheme(scheme) if scheme else None
    with TerminalProgress() as progress:
        replays = pfschemes_lua.replay(files, scheme=stand_in, max_bets=max_bets, progress=progress)
    if all(replay.status == "unchecked" for replay in replays):
        raise InputError("\n".join(f"{replay.file}: {replay.reason}" for replay in replays))
    ranking = [(replay.file, replay.run) for replay in replays if replay.run]
    if as_json:
        echo_json([_ranked(rank, file, run) for rank, (file, run) in enumerate(ranking, 1)])
    elif ranking:
        display.show_ranking(ranking)
    failures = [replay for replay in replays if not replay.run]
    for failure in failures:
        verdict = "rejected" if failure.status == "rejected" else "could not check"
        echo(f"{verdict}: {failure.file}: {failure.reason}", err=True)
    return 1 if failures else 0


def _ranked(rank: int, file: str, run: "pfschemes_lua.Run") -> dict[str, Any]:
    terms = {"scheme": run.settings.scheme, "settings": run.as_dict()["settings"]}
    return {"rank": rank, "file": file, **run.summary, **terms}
