"""`pfschemes identify`."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from pfschemes._util.text import counted
from pfschemes.cli.options import history_options, json_option
from pfschemes.cli.output import TerminalProgress, echo, echo_json, echo_table, write_file
from pfschemes.errors import InputError, shown
from pfschemes.histories.history import ReadOptions
from pfschemes.schemes.catalogue import SUFFIXES

if TYPE_CHECKING:
    from pfschemes.search.identification import Identification
    from pfschemes.search.results import Fit


@click.command("identify")
@click.argument("files", metavar="FILE...", nargs=-1, required=True)
@click.option(
    "--write",
    "out",
    type=click.Path(dir_okay=False, path_type=Path),
    metavar="OUT.yaml",
    help="Save the best match as a scheme file.",
)
@click.option("--force", is_flag=True, help="Let --write replace an existing file.")
@click.option("--no-catalogue", is_flag=True, help="Skip the known schemes, and only search.")
@json_option
@history_options
def command(
    files: tuple[str, ...],
    out: Path | None,
    force: bool,
    no_catalogue: bool,
    as_json: bool,
    given: ReadOptions,
) -> int:
    """Work out a site's scheme from a few bets.

    Each FILE holds bets of one game, with their revealed seeds and results; twenty are plenty for
    dice or limbo. Exits with 1 if no scheme fits beyond chance.
    """
    from pfschemes.search.identification import identify

    if out:
        _check_output(out, force)
    with TerminalProgress() as progress:
        found = identify(*files, **vars(given), use_catalogue=not no_catalogue, progress=progress)
    if out and found:
        inputs = [Path(str(name)) for name in (*files, *given.seeds)]
        write_file(out, found.as_yaml(), inputs=inputs)
    if as_json:
        echo_json({**found.as_dict(), "written": str(out) if out and found else None})
    else:
        _show(found, out)
    return 0 if found else 1


def _check_output(out: Path, force: bool) -> None:
    if out.suffix.lower() not in SUFFIXES:
        raise InputError(f"a scheme file's name must end in .yaml, unlike {shown(out, 200)}")
    if not out.parent.is_dir():
        raise InputError(f"the folder {shown(out.parent, 200)} does not exist")
    if out.exists() and not force:
        raise InputError(f"{shown(out, 200)} exists; choose another name, or add --force")


def _show(found: "Identification", out: Path | None) -> None:
    tried = f"{found.searched:,} schemes tried"
    if found:
        best = found.matches[0]
        name = best.id or "a composed scheme"
        echo(f"Identified: {name} reproduces {best.matched:,} of {best.of:,} bets", fg="green")
        chance = ("chance fit", f"{_odds(best.chance)}, with {tried}")
        echo_table([*_details(best), chance], indent=2)
        _show_rivals(found.matches[1:], best)
    else:
        bets = counted(found.bets, "bet")
        echo(f"Not identified: no scheme convinces on {bets}, with {tried}", fg="yellow")
        _show_unconvincing(found.unconvincing)
    for note in found.notes:
        echo(f"note: {note}")
    if out and found:
        echo(f"Wrote {out}. To check a history with it: pfschemes verify FILE --scheme {out}")
    elif out:
        echo(f"Nothing was written to {out}.")


def _details(fit: "Fit") -> list[tuple[str, str]]:
    keys = fit.definition
    rows = [] if fit.id else [("digest", fit.digest), ("outcome", fit.formula)]
    rows += [(name, str(value)) for name, value in fit.params.items()]
    for key in ("commitment", "chain"):
        if (rule := keys.get(key)) and "unconfirmed" not in rule:
            rows.append((key, f'{rule["algorithm"]}("{rule.get("of", "{server_seed}")}")'))
    if fit.missed:
        places = ", ".join(f"{miss.file}:{miss.line}" for miss in fit.missed[:5])
        more = ", ..." if fit.of - fit.matched > 5 else ""
        rows.append(("differs at", f"{places}{more} (mistyped, altered, or a case that it lacks)"))
    return rows


def _show_rivals(rivals: Sequence["Fit"], best: "Fit") -> None:
    if rivals:
        echo("These bets cannot tell it from the following, which would differ on:")
        shares = (
            f"{rival.differs:.2%} of bets" if rival.differs else "none simulated"
            for rival in rivals
        )
        echo_table(zip(shares, (_label(rival, best) for rival in rivals), strict=True), indent=2)


def _show_unconvincing(fits: Sequence["Fit"]) -> None:
    if fits:
        echo("The nearest, with the chance that random results fit as well:")
        rows = [(f"{fit.matched:,} of {fit.of:,}", _odds(fit.chance), _label(fit)) for fit in fits]
        echo_table(rows, indent=2)


def _label(fit: "Fit", beside: "Fit | None" = None) -> str:
    if fit.id:
        return " ".join([fit.id, *(f"-p {name}={value}" for name, value in fit.params.items())])
    return fit.formula if beside and not beside.id and beside.digest == fit.digest else fit.name


def _odds(chance: float) -> str:
    if chance > 0.5:
        return "likely"
    return f"at most 1 in {1 / chance:,.0f}" if chance > 1e-9 else f"at most {chance:.0e}"
