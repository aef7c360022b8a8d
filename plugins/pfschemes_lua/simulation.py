"""Plays a script in the sandbox, and serves it rolls and the rule."""

import os
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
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
    with open_simulation(settings, scheme, source.name, progress) as simulation:
        if not history:
            return simulation.play_all(None, on_print)
        with open_history(Path(history), simulation.odds, simulation.seeds) as writer:
            return simulation.play_all(writer, on_print)


@contextmanager
def open_simulation(
    settings: Settings, scheme: Scheme, name: str, progress: Progress | None
) -> Iterator["Simulation"]:
    # The child starts up while the bet rule is read.
    with Sandbox() as sandbox:
        yield Simulation(settings, Odds(scheme, settings.params), sandbox, name, progress)


@dataclass
class Simulation:
    """Plays the runs that the settings ask for. `name` is the script's, for messages."""

    settings: Settings
    odds: Odds
    sandbox: Sandbox
    name: str
    progress: Progress | None
    # The bets and server seeds of the runs that are over.
    _placed: int = 0
    _seeds_used: int = 0

    @property
    def seeds(self) -> RunSeeds:
        return RunSeeds(self.settings.server_seed, self.settings.client_seed)

    def play_all(
        self, history: HistoryWriter | None = None, on_print: Callable[[str], object] | None = None
    ) -> Run:
        first = self._play(0, history, on_print)
        tally = Tally(first)
        for run in range(1, self.settings.runs):
            tally.add(self._play(run, None, None))
        return Run.of(self.settings, self.odds.edge, first, tally)

    def _play(
        self, run: int, history: HistoryWriter | None, on_print: Callable[[str], object] | None
    ) -> dict[str, Any]:
        seeds, usual = self.seeds.for_run(run), self._placed // max(self._seeds_used, 1)
        bets, to_come = self.settings.bets, self._bets_to_come(run)
        supply = RollSupply(self.odds.dice, seeds, bets, to_come, usual)
        job = {"draws": run == 0, "records": bool(history), "prints": bool(on_print)}
        self.sandbox.send({**self._job(seeds), **job})
        try:
            result = self._serve(run, seeds, supply, history, on_print)
        except RefusedBetError as refusal:
            raise self._failure(run, str(refusal)) from None
        self._report(result["bets"])
        self._placed += result["bets"]
        self._seeds_used += result["seeds"]
        return result

    def _bets_to_come(self, run: int) -> int:
        """A guess, from the runs so far, at the size of the job that is left."""
        bets, runs = self.settings.bets, self.settings.runs
        return self._placed // run * (runs - run) if run else bets * runs

    def _job(self, seeds: RunSeeds) -> dict[str, Any]:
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
        }

    def _serve(
        self,
        run: int,
        seeds: RunSeeds,
        supply: RollSupply,
        history: HistoryWriter | None,
        on_print: Callable[[str], object] | None,
    ) -> dict[str, Any]:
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
                case ["record"] if history:
                    history.write(*np.frombuffer(doubles).reshape(-1, 5).T)
                case ["print", text] if on_print:
                    on_print(text)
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
            self.progress("betting", self._placed + placed, self.settings.bets * self.settings.runs)

    def _failure(self, run: int, text: str, line: int | None = None) -> ScriptError:
        place = self.name + (f":{line}" if line else "")
        which = f"in run {run + 1:,}, " if run else ""
        return ScriptError(f"{place}: {which}{' '.join(text.splitlines())}")
