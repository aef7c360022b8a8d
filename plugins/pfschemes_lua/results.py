"""What came of a run, or of many."""

import json
import math
import os
import statistics
from dataclasses import dataclass, field
from decimal import Decimal
from pathlib import Path
from typing import Any

import numpy as np

from pfschemes import replacing
from pfschemes_lua.dice import Doubles
from pfschemes_lua.settings import Settings

FORMAT, VERSION = "pfschemes-run", 1

_Z_95 = 1.959964


class Tally:
    """Adds up many runs."""

    def __init__(self) -> None:
        self.profits: list[float] = []
        self.wagers: list[float] = []
        self.ruined = self.bets = self.seeds = 0

    def add(self, result: dict[str, Any]) -> None:
        self.profits.append(float(result["profit"]))
        self.wagers.append(float(result["wagered"]))
        self.ruined += result["ended"] == "ruin"
        self.bets += result["bets"]
        self.seeds += result["seeds"]

    def summary(self, edge: float) -> dict[str, Any]:
        count = len(self.profits)
        return {
            "count": count,
            "bets": self.bets,
            "ruined": self.ruined,
            "chance_of_ruin": self.ruined / count,
            "chance_of_ruin_95": _wilson_interval(self.ruined, count),
            "in_profit": sum(profit > 0 for profit in self.profits),
            "mean_profit": _tidy(statistics.fmean(self.profits)),
            "median_profit": _tidy(statistics.median(self.profits)),
            "worst_profit": min(self.profits),
            "best_profit": max(self.profits),
            "mean_expected_loss": _tidy(edge * statistics.fmean(self.wagers)),
        }


@dataclass(frozen=True)
class Run:
    """`summary` is what `--json` prints. `curve` has bet numbers, and the balance at each."""

    settings: Settings
    summary: dict[str, Any]
    curve: tuple[Doubles, Doubles] = field(repr=False, compare=False)

    @staticmethod
    def of(settings: Settings, edge: float, first: dict[str, Any], tally: Tally) -> "Run":
        amounts = ("profit", "balance", "wagered", "largest_stake")
        counts = ("wins", "losses", "longest_win_streak", "longest_loss_streak", "seeds")
        drawdown = Decimal(str(first["fall_from"])) - Decimal(str(first["fall_to"]))
        summary = {
            "bets": first["bets"],
            **{name: float(first[name]) for name in amounts},
            "max_drawdown": float(drawdown),
            "house_edge": edge,
            "expected_loss": _tidy(edge * first["wagered"]),
            **{name: first[name] for name in counts},
            "ended": first["ended"],
            "stand_ins": dict(sorted(first["stand_ins"].items())),
            **({"runs": tally.summary(edge)} if settings.runs > 1 else {}),
            "fingerprint": settings.fingerprint,
        }
        return Run(settings, summary, _curve(float(settings.balance), first))

    def as_dict(self) -> dict[str, Any]:
        """The content of its run file."""
        settings = self.settings
        return {
            "format": FORMAT,
            "version": VERSION,
            **self.summary,
            "scheme": settings.scheme,
            "server_seed": settings.server_seed,
            "client_seed": settings.client_seed,
            "settings": {
                "bets": settings.bets,
                "balance": settings.balance,
                "runs": settings.runs,
                "params": dict(settings.params),
            },
            "script": settings.script,
        }

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write its run file, which holds the server seed."""
        with replacing(Path(path)) as draft:
            draft.write_bytes(json.dumps(self.as_dict(), indent=2).encode() + b"\n")


def _tidy(estimate: float) -> float:
    return float(f"{estimate:.14g}")


def _wilson_interval(hits: int, trials: int) -> list[float]:
    squared = _Z_95 * _Z_95
    spread = _Z_95 * math.sqrt(hits * (trials - hits) / trials + squared / 4)
    ends = ((hits + squared / 2 + sign * spread) / (trials + squared) for sign in (-1, 1))
    return [abs(round(end, 6)) for end in ends]


def _curve(opening: float, result: dict[str, Any]) -> tuple[Doubles, Doubles]:
    """The opening balance, the lowest and highest of each group of bets, and the closing one."""
    curve = result["curve"]
    extremes = np.column_stack([list(curve["lows"]), list(curve["highs"])])
    ends = np.minimum(np.arange(1, len(extremes) + 1) * curve["stride"], result["bets"])
    bets = np.concatenate([[0.0], ends.repeat(2), [result["bets"]]])
    return bets, np.concatenate([[opening], extremes.ravel(), [result["balance"]]])
