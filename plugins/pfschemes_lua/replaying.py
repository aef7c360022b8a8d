"""Reruns run files. They come from strangers, so nothing in one is taken at its word."""

import json
import math
import os
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import pfschemes
from pfschemes import InputError, MissingExtraError, PfschemesError, Progress, Scheme, Source
from pfschemes_lua.odds import Odds
from pfschemes_lua.results import FORMAT, VERSION, Run
from pfschemes_lua.sandbox.limits import BETS_A_RUN
from pfschemes_lua.sandbox.process import Sandbox
from pfschemes_lua.settings import MAX_REPLAYED_BETS, Settings
from pfschemes_lua.simulation import ScriptError, Simulation

_MOST_BYTES = 8 * 2**20
_ABSENT = object()


@dataclass(frozen=True)
class Replay:
    """What became of one file. It has a `run` if it was reproduced, and a `reason` if not.

    "rejected" means that the file is contradicted, and "unchecked" that it could not be rerun.
    """

    file: str
    status: Literal["reproduced", "rejected", "unchecked"]
    run: Run | None = None
    reason: str | None = None


class _ContradictionError(Exception):
    """The file is not what running its script gives."""


def replay(
    files: Iterable[str | os.PathLike[str] | Source],
    *,
    scheme: Scheme | None = None,
    max_bets: int = MAX_REPLAYED_BETS,
    progress: Progress | None = None,
) -> list[Replay]:
    """Rerun each file. Those that reproduce come first, the highest profit at the head.

    `scheme` replaces any scheme file that a run names: a stranger's path is never opened.
    """
    replays = []
    for file in files:
        source = file if isinstance(file, Source) else Source(Path(file))
        try:
            run = _rerun(_read(source), scheme, max_bets, progress)
        except MissingExtraError:
            raise
        except _ContradictionError as error:
            replays.append(Replay(source.name, "rejected", reason=str(error)))
        except PfschemesError as error:
            reason = str(error).removeprefix(f"{source.name}: ")
            replays.append(Replay(source.name, "unchecked", reason=reason))
        else:
            replays.append(Replay(source.name, "reproduced", run))
    return sorted(replays, key=lambda done: -done.run.summary["profit"] if done.run else math.inf)


def _read(source: Source) -> dict[str, Any]:
    if source.size > _MOST_BYTES:
        raise InputError(f"larger than the limit of {_MOST_BYTES >> 20} MiB for a run file")
    try:
        with source.open_text() as file:
            claims = json.loads(file.read(_MOST_BYTES), object_pairs_hook=_without_repeats)
    except (ValueError, RecursionError):
        raise InputError("not a run file: it is not valid JSON") from None
    if not isinstance(claims, dict) or claims.get("format") != FORMAT:
        raise InputError('not a run file; "simulate --out" writes one')
    if claims.get("version") != VERSION:
        raise InputError(
            f"its format is version {_brief(claims.get('version'))}, and this pfschemes reads "
            f"version {VERSION}; a newer pfschemes may read it"
        )
    return claims


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    # Another reader might show the value that we did not check.
    if len(found := dict(pairs)) < len(pairs):
        raise _ContradictionError("it states a key twice")
    return found


def _settings(claims: dict[str, Any]) -> Settings:
    try:
        inputs = {name: claims[name] for name in ("script", "scheme", "server_seed", "client_seed")}
        settings = Settings(**inputs, **claims["settings"])
    except (KeyError, TypeError):
        raise _ContradictionError("its script, seeds or settings are not all there") from None
    except InputError as error:
        raise _ContradictionError(str(error)) from None
    if settings.fingerprint != claims.get("fingerprint"):
        raise _ContradictionError("its script, scheme, seeds or settings were edited after the run")
    return settings


def _claimed_bets(claims: dict[str, Any], settings: Settings) -> int:
    totals = claims.get("runs") if settings.runs > 1 else claims
    bets = totals.get("bets") if isinstance(totals, dict) else None
    if not isinstance(bets, int):
        raise _ContradictionError("it does not say how many bets it placed")
    if not 0 <= bets <= settings.bets * settings.runs:
        raise _ContradictionError(f"it claims {_brief(bets)} bets, which its settings rule out")
    return bets


def _scheme(name: str, stand_in: Scheme | None) -> Scheme:
    if not name.lower().endswith((".yaml", ".yml")):
        return pfschemes.default_catalogue().without_paths().get(name)
    if stand_in is None:
        raise InputError(f"it was run on the scheme file {_brief(name)}; pass that with --scheme")
    return stand_in


def _rerun(
    claims: dict[str, Any], stand_in: Scheme | None, max_bets: int, progress: Progress | None
) -> Run:
    settings = _settings(claims)
    claimed = _claimed_bets(claims, settings)
    if (work := claimed + (settings.runs - 1) * BETS_A_RUN) > max_bets:
        raise InputError(f"it counts as {work:,} bets, past the limit of {max_bets:,} (--max-bets)")

    def watch(task: str, placed: int, total: int | None) -> None:
        if placed > claimed:
            raise _ContradictionError(f"it claims {claimed:,} bets, and the replay places more")
        if progress:
            progress("replaying", placed, claimed)

    scheme = _scheme(settings.scheme, stand_in)
    try:
        with Sandbox() as sandbox:
            odds = Odds(scheme, settings.params)
            run = Simulation(settings, odds, sandbox, "script", watch).play()
    except ScriptError as error:
        if error.depends_on_machine:
            raise
        raise _ContradictionError(f"it claims a result, and fails: {error}") from None
    if differences := _differences(claims, run.as_dict()):
        raise _ContradictionError("; ".join(differences[:3]))
    return run


def _differences(claimed: Any, actual: Any, name: str = "") -> list[str]:
    if isinstance(claimed, dict) and isinstance(actual, dict):
        return [
            difference
            for key in {**actual, **claimed}
            for difference in _differences(
                claimed.get(key, _ABSENT), actual.get(key, _ABSENT), f"{name}.{key[:40]}"
            )
        ]
    if claimed == actual and not isinstance(claimed, bool):
        return []
    return [f"{name[1:]}: it claims {_brief(claimed)}, and the replay gives {_brief(actual)}"]


def _brief(value: Any) -> str:
    if value is _ABSENT:
        return "nothing"
    return "an object" if isinstance(value, dict) else f"{value!r:.60}"
