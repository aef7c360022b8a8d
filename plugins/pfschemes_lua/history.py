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

from pfschemes import InputError
from pfschemes_lua.dice import Doubles
from pfschemes_lua.files import replacing
from pfschemes_lua.game import Game
from pfschemes_lua.settings import Seeds

_FIELDS = (
    *("bet_id", "server_seed", "commitment", "nonce", "outcome"),
    *("target", "condition", "stake", "payout"),
)
_SPREADSHEET_FORMULA = re.compile(r"[=+@\t\r]|-(?![0-9]+\Z)")


@contextmanager
def open_history(path: Path, game: Game, seeds: Seeds) -> Iterator["HistoryWriter"]:
    if game.dice.is_throughput:
        raise InputError(
            f"{game.dice.scheme.id} takes all its rolls from one nonce, so it has no bet history"
        )
    as_csv = path.suffix.lower() == ".csv"
    texts = (seeds.first, seeds.client, *game.params.values())
    if as_csv and any(map(_SPREADSHEET_FORMULA.match, texts)):
        raise InputError("a spreadsheet would take a seed for a formula; name a .jsonl history")
    with replacing(path) as file:
        yield HistoryWriter(file, as_csv, game, seeds)


class HistoryWriter:
    """Each payout is worked out here by the scheme's rule, apart from the sandbox's books."""

    def __init__(self, file: TextIO, as_csv: bool, game: Game, seeds: Seeds) -> None:
        self._file, self._game, self._seeds = file, game, seeds
        self._quote: Callable[[Any], str] = _csv_cell if as_csv else json.dumps
        self._written = 0
        self._layout = self._lay_out(as_csv)

    def _lay_out(self, as_csv: bool) -> str:
        """A record with `%s` for each of the fields that vary."""
        game = self._game
        fixed: dict[str, Any] = {"scheme": game.dice.scheme.id, "client_seed": self._seeds.client}
        fixed |= game.params if as_csv else {"params": dict(game.params)}
        cells = {name: self._quote(value).replace("%", "%%") for name, value in fixed.items()}
        for name in _FIELDS:
            is_text = name in ("bet_id", "condition", "stake", "payout")
            cells[name] = '"%s"' if is_text and not as_csv else "%s"
        if as_csv:
            self._file.write(",".join(cells) + "\n")
            return ",".join(cells.values()) + "\n"
        return "{" + ", ".join(f'"{name}": {cell}' for name, cell in cells.items()) + "}\n"

    def write(
        self,
        rotations: Doubles,
        positions: Doubles,
        signed_units: Doubles,
        stakes: Doubles,
        rolls: Doubles,
    ) -> None:
        targets, highs = self._game.targets(signed_units), signed_units < 0
        payouts = np.zeros(len(rolls))
        for high in set(highs.tolist()):
            rows = highs == high
            settled = self._game.settle(high, targets[rows], rolls[rows], stakes[rows])
            payouts[rows] = settled.payouts()
        ids = range(self._written + 1, self._written + len(rolls) + 1)
        self._written += len(rolls)
        nonces = positions.astype(int) * self._game.dice.has_nonce
        records = zip(
            ids,
            *self._seed_cells(rotations.astype(int), positions.astype(int) - nonces),
            nonces.tolist(),
            _decimals(rolls),
            _decimals(targets),
            np.where(highs, "over", "under").tolist(),
            _decimals(stakes),
            _decimals(payouts),
            strict=True,
        )
        self._file.write("".join(map(self._layout.__mod__, records)))

    def _seed_cells(self, rotations: Any, positions: Any) -> tuple[list[str], list[str]]:
        """Each bet's server seed and commitment."""
        changes = (np.diff(rotations, prepend=-1) != 0) | (np.diff(positions, prepend=-1) != 0)
        starts = zip(rotations[changes].tolist(), positions[changes].tolist(), strict=True)
        seeds = [self._game.dice.server_seed(self._seeds, *start) for start in starts]
        columns = seeds, self._game.dice.commitments(seeds)
        cells = np.array([list(map(self._quote, column)) for column in columns], object)
        seed_cells, commitment_cells = cells[:, changes.cumsum() - 1].tolist()
        return seed_cells, commitment_cells


def _csv_cell(text: str) -> str:
    cell = io.StringIO()
    csv.writer(cell).writerow([text])
    return cell.getvalue().removesuffix("\r\n")


def _decimals(numbers: Doubles) -> list[str]:
    """Each number as its shortest decimal, with no exponent."""
    distinct, places = np.unique(numbers, return_inverse=True)
    texts = [
        np.format_float_positional(float(text), trim="-")
        if "e" in text
        else text.removesuffix(".0")
        for text in map(repr, distinct.tolist())
    ]
    return list(np.array(texts, object)[places].tolist())
