"""Writes a run's bets as records that `verify` reads: CSV, or else JSON Lines."""

import csv
import io
import json
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TextIO

import numpy as np

from pfschemes import InputError, replacing
from pfschemes_lua.dice import Doubles
from pfschemes_lua.odds import Odds
from pfschemes_lua.settings import RunSeeds

_BAND = ("lower", "upper")
# In JSON these are strings, so that no reader takes an amount for a double.
_AS_TEXT = ("bet_id", "stake", "payout")
_SPREADSHEET_FORMULA = re.compile(r"[=+@\t\r]|-(?![0-9]+\Z)")


@contextmanager
def open_history(path: Path, odds: Odds, seeds: RunSeeds) -> Iterator["HistoryWriter"]:
    if odds.dice.is_throughput:
        raise InputError(
            f"{odds.dice.scheme.id} takes all its rolls from one nonce, so it has no bet history"
        )
    as_csv = path.suffix.lower() == ".csv"
    texts = (seeds.first, seeds.client, *odds.params.values())
    if as_csv and any(map(_SPREADSHEET_FORMULA.match, texts)):
        raise InputError("a spreadsheet would take a seed for a formula; name a .jsonl history")
    with replacing(path) as draft, draft.open("w", encoding="utf-8", newline="") as file:
        yield HistoryWriter(file, as_csv, odds, seeds)


class HistoryWriter:
    """Payouts come from the scheme's rule, independently of the sandbox's arithmetic."""

    def __init__(self, file: TextIO, as_csv: bool, odds: Odds, seeds: RunSeeds) -> None:
        self._file, self._as_csv, self._odds, self._seeds = file, as_csv, odds, seeds
        self._quote: Callable[[str], str] = _csv_cell if as_csv else json.dumps
        self._written = 0

    def write(
        self,
        rotations: Doubles,
        positions: Doubles,
        signed_units: Doubles,
        stakes: Doubles,
        rolls: Doubles,
    ) -> None:
        nonces = positions.astype(int) * self._odds.dice.has_nonce
        columns = {
            "bet_id": range(self._written + 1, self._written + len(rolls) + 1),
            **self._seed_cells(rotations.astype(int), positions.astype(int) - nonces),
            "nonce": nonces.tolist(),
            "outcome": _decimals(rolls),
            "stake": _decimals(stakes),
            **self._settled_cells(signed_units, stakes, rolls),
        }
        header, layout = self._layout(list(columns))
        records = map(layout.__mod__, zip(*columns.values(), strict=True))
        self._file.write(("" if self._written else header) + "".join(records))
        self._written += len(rolls)

    def _layout(self, varying: list[str]) -> tuple[str, str]:
        """The header, and a record with `%s` for each of the fields that vary."""
        odds = self._odds
        fixed = {"scheme": odds.dice.scheme.id, "client_seed": self._seeds.client, **odds.params}
        cells = {name: self._quote(value).replace("%", "%%") for name, value in fixed.items()}
        for name in varying:
            cells[name] = '"%s"' if name in _AS_TEXT and not self._as_csv else "%s"
        if self._as_csv:
            return ",".join(cells) + "\n", ",".join(cells.values()) + "\n"
        params = {name: cells.pop(name) for name in (*odds.params, *_BAND) if name in cells}
        return "", _json_object({**cells, "params": _json_object(params)}) + "\n"

    def _seed_cells(self, rotations: Any, positions: Any) -> dict[str, list[str]]:
        changes = (np.diff(rotations, prepend=-1) != 0) | (np.diff(positions, prepend=-1) != 0)
        starts = zip(rotations[changes].tolist(), positions[changes].tolist(), strict=True)
        seeds = [self._odds.dice.server_seed(self._seeds, *start) for start in starts]
        texts = {"server_seed": seeds, "commitment": self._odds.dice.commitments(seeds)}
        places = changes.cumsum() - 1
        return {name: _spread(list(map(self._quote, texts[name])), places) for name in texts}

    def _settled_cells(
        self, signed_units: Doubles, stakes: Doubles, rolls: Doubles
    ) -> dict[str, list[str]]:
        """Each bet's payout, then the player's choices."""
        targets, highs = self._odds.targets(signed_units), signed_units < 0
        cells: dict[str, Any] = {}
        for high in set(highs.tolist()):
            rows = highs == high
            settled = self._odds.settle(high, targets[rows], rolls[rows], stakes[rows])
            values = {"payout": settled.payouts(), **self._odds.choices(high, targets[rows])}
            for name, value in values.items():
                column = cells.setdefault(name, np.empty(len(rolls), object))
                column[rows] = self._quote(value) if isinstance(value, str) else _decimals(value)
        return {name: column.tolist() for name, column in cells.items()}


def _json_object(cells: dict[str, str]) -> str:
    return "{" + ", ".join(f'"{name}": {cell}' for name, cell in cells.items()) + "}"


def _csv_cell(text: str) -> str:
    if text.isalnum() or not text:
        return text
    cell = io.StringIO()
    csv.writer(cell).writerow([text])
    return cell.getvalue().removesuffix("\r\n")


def _decimals(numbers: Doubles) -> list[str]:
    """Each number as its shortest decimal, with no exponent."""
    distinct, places = np.unique(np.atleast_1d(numbers), return_inverse=True)
    texts = [
        np.format_float_positional(float(text), trim="-")
        if "e" in text
        else text.removesuffix(".0")
        for text in map(repr, distinct.tolist())
    ]
    return _spread(texts, places)


def _spread(texts: list[str], places: Any) -> list[str]:
    return list(np.array(texts, object)[places].tolist())
