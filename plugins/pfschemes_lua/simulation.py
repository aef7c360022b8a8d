"""Plays a script in the sandbox, and serves it rolls and the rule."""

import os
import re
from collections.abc import Callable, Mapping
from contextlib import nullcontext
from dataclasses import dataclass, field
from decimal import Decimal
from fractions import Fraction
from pathlib import Path
from typing import Any

import numpy as np

from pfschemes import PfschemesError, Progress, Scheme, Source, get_scheme
from pfschemes_lua.dice import RollSupply
from pfschemes_lua.history import HistoryWriter, open_history
from pfschemes_lua.odds import Odds, RefusedBetError, as_pair
from pfschemes_lua.results import Run, Tally
from pfschemes_lua.sandbox.limits import SCRIPT_BYTES
from pfschemes_lua.sandbox.process import Sandbox
from pfschemes_lua.settings import DEFAULT_SCHEME, RunSeeds, Settings

# Building `lastBet` doubles the cost of a bet, so it is built only for a script that can name it.
_REACHES_LAST_BET = re.compile(r"lastBet|\b(_G|getfenv|load|loadstring)\b")


class ScriptError(PfschemesError):
    """A script is not valid, raised an error, ran past a limit, or made a bet that is refused."""

    # True if it ran out of time or its process died, which might not happen on another machine.
    depends_on_machine = False


def simulate(
    script: str | os.PathLike[str] | Source,
    *,
    server_seed: str,
    client_seed: str,
    bets: int,
    balance: str | float | Decimal,
    scheme: str | Scheme = DEFAULT_SCHEME,
    params: Mapping[str, Any] | None = None,
    runs: int = 1,
    history: str | os.PathLike[str] | None = None,
    on_print: Callable[[str], object] | None = None,
    progress: Progress | None = None,
) -> Run:
    """Run the script at this path, or in this `Source`. Raises `ScriptError` if it fails.

    `history` is a file for the bets, and `on_print` is given what the script prints. With more
    than one run, both cover the first, which is the one on `server_seed` itself.
    """
    source = script if isinstance(script, Source) else Source(Path(script))
    with source.open_text() as file:
        # Enough to pass the limit, which `Settings` then refuses, even if all of it is CRLF.
        text = re.sub(r"\r\n?", "\n", file.read(2 * SCRIPT_BYTES + 2))
    scheme = scheme if isinstance(scheme, Scheme) else get_scheme(scheme)
    terms = {name: str(value) for name, value in (params or {}).items()}
    settings = Settings(text, scheme.id, server_seed, client_seed, bets, str(balance), runs, terms)
    # The child starts up while the bet rule is read.
    with Sandbox() as sandbox:
        odds = Odds(scheme, terms)
        with open_history(Path(history), odds, settings.seeds) if history else nullcontext() as log:
            return Simulation(settings, odds, sandbox, source.name, progress, log, on_print).play()


@dataclass
class Simulation:
    """Plays the runs that the settings ask for. `name` is the script's, for messages."""

    settings: Settings
    odds: Odds
    sandbox: Sandbox
    name: str
    progress: Progress | None
    # These two hear of the first run alone.
    history: HistoryWriter | None = None
    on_print: Callable[[str], object] | None = None
    _finished: Tally = field(default_factory=Tally)

    def play(self) -> Run:
        first = self._play_run(0)
        for run in range(1, self.settings.runs):
            self._play_run(run)
        return Run.of(self.settings, self.odds.edge, first, self._finished)

    def _play_run(self, run: int) -> dict[str, Any]:
        bets, runs, placed = self.settings.bets, self.settings.runs, self._finished.bets
        seeds = self.settings.seeds.for_run(run)
        # Guesses, from the runs so far, at the bets that are left and at how many a seed lasts.
        to_come = placed // run * (runs - run) if run else bets * runs
        usual = placed // max(self._finished.seeds, 1)
        supply = RollSupply(self.odds.dice, seeds, bets, to_come, usual)
        self.sandbox.send(self._job(seeds, is_first=run == 0))
        try:
            result = self._serve(run, seeds, supply)
        except RefusedBetError as refusal:
            raise self._failure(run, str(refusal)) from None
        self._report(result["bets"])
        self._finished.add(result)
        return result

    def _job(self, seeds: RunSeeds, is_first: bool) -> dict[str, Any]:
        """All that the child is told. The server seed is not among it."""
        dice = self.odds.dice
        return {
            "script": self.settings.script,
            "reads_last_bet": bool(_REACHES_LAST_BET.search(self.settings.script)),
            "bets": self.settings.bets,
            "balance": as_pair(Fraction(Decimal(self.settings.balance))),
            "client_seed": seeds.client,
            "random_key": seeds.random_key(),
            "nonce_step": int(dice.has_nonce and not dice.is_throughput),
            "site": dice.scheme.site,
            "rule": self.odds.for_lua,
            "draws": is_first,
            "records": is_first and bool(self.history),
            "prints": is_first and bool(self.on_print),
        }

    def _serve(self, run: int, seeds: RunSeeds, supply: RollSupply) -> dict[str, Any]:
        """Answer the child until the run is over."""
        supply.prepare_next()
        while True:
            message, doubles = self.sandbox.receive()
            match message:
                case ["rolls", rotation, position, placed]:
                    count, rolls = supply.block(rotation, position, placed)
                    self.sandbox.send(count, doubles=rolls.tobytes())
                    supply.prepare_next()
                case ["confirm"]:
                    self.odds.confirm(*np.frombuffer(doubles).reshape(-1, 2).T)
                case ["payout", bet, signed_units, stake]:
                    self.sandbox.send(*as_pair(self.odds.payout(bet, signed_units, stake)))
                case ["commitment", rotation]:
                    self.sandbox.send(self.odds.dice.commitment_to_show(seeds.server(rotation)))
                case ["record"] if self.history:
                    self.history.write(*np.frombuffer(doubles).reshape(-1, 5).T)
                case ["print", text] if self.on_print:
                    self.on_print(text)
                case ["progress", placed]:
                    self._report(placed)
                case ["done", result]:
                    return dict(result)
                case ["error", fault]:
                    after = f" (after bet {fault['placed']:,})" if fault.get("placed") else ""
                    error = self._failure(run, fault["text"] + after, fault.get("line"))
                    # The script's own faults come with a count of bets; the machine's do not.
                    error.depends_on_machine = fault.get("placed") is None
                    raise error

    def _report(self, placed: int) -> None:
        if self.progress:
            most = self.settings.bets * self.settings.runs
            self.progress("betting", self._finished.bets + placed, most)

    def _failure(self, run: int, text: str, line: int | None = None) -> ScriptError:
        place = self.name + (f":{line}" if line else "")
        which = f"in run {run + 1:,}, " if run else ""
        return ScriptError(f"{place}: {which}{' '.join(text.splitlines())}")
