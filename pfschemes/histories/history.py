"""All the bets of all the files, as one table of columns, and the options for reading them."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from pfschemes._util.columns import Array, Coded, groups
from pfschemes.doubts import Doubt
from pfschemes.histories.numbers import Amounts
from pfschemes.schemes.compare import Claim
from pfschemes.schemes.scheme import Scheme
from pfschemes.sources import Source

FileLike: TypeAlias = str | os.PathLike[str] | Source
# A file, a folder, "-" for standard input, or bet records as dicts.
HistoryLike: TypeAlias = FileLike | Iterable[Mapping[str, Any]]


@dataclass(frozen=True)
class ReadOptions:
    """Values for the rows that lack them, files of revealed seeds, and how to read columns."""

    scheme: str | Scheme | None = None
    server_seed: str | None = field(default=None, repr=False)
    client_seed: str | None = None
    commitment: str | None = None
    params: Mapping[str, Any] = field(default_factory=dict)
    seeds: Sequence[FileLike] = ()
    columns: Mapping[str, str] = field(default_factory=dict)
    decimal_mark: str | None = None


# A bet's parameters and choices, as pairs of name and text.
Terms: TypeAlias = tuple[tuple[str, Any], ...]


_MIXERS = np.array([pow(0x9E3779B97F4A7C15, power, 2**64) for power in range(1, 17)], np.uint64)


class SeedPair(NamedTuple):
    """What a run of bets has in common. An absent value is the empty string."""

    scheme: str
    server_seed: str
    commitment: str
    client_seed: str
    account: str = ""
    # Why a mismatch in these bets may be the file's fault.
    doubts: tuple[Doubt, ...] = ()
    # What the records claim of the pair: the hash announced for the next seed, and its bets.
    next_commitment: str = ""
    bet_count: int = -1

    def __repr__(self) -> str:
        return f"<SeedPair of {self.scheme}>"


@dataclass(frozen=True)
class Ids:
    """Bet ids as bytes, left in the blocks in which they were read to save a copy."""

    # The first row of each block, and then the number of rows.
    starts: Array
    blocks: Sequence[Array | None]

    def any(self) -> bool:
        return any(block is not None for block in self.blocks)

    def fingerprints(self) -> Array:
        """A number for each row, which is equal for equal ids and 0 for none."""
        parts = []
        for rows, block in zip(np.diff(self.starts).tolist(), self.blocks, strict=True):
            words = -(-block.itemsize // 8) if block is not None else 0
            table = np.zeros((rows, 0), np.uint64)
            if block is not None:
                table = block.astype(f"S{8 * words}").view(np.uint64).reshape(rows, words)
            parts.append(table @ _MIXERS[:words])
        return np.concatenate(parts)

    def take(self, rows: Array) -> Array:
        width = max((block.itemsize for block in self.blocks if block is not None), default=1)
        ids = np.zeros(len(rows), f"S{width}")
        for number, places in groups(np.searchsorted(self.starts, rows, side="right") - 1):
            if (block := self.blocks[number]) is not None:
                ids[places] = block[rows[places] - self.starts[number]]
        return ids

    def text(self, row: int) -> str | None:
        number = int(np.searchsorted(self.starts, row, side="right")) - 1
        block = self.blocks[number]
        return (
            None
            if block is None
            else block[row - self.starts[number]].decode(errors="replace") or None
        )


# The fields of a `History` that have a value for each row.
_COLUMNS = (
    *("files", "lines", "pairs", "nonces", "games", "times", "claims", "terms", "targets"),
    *("stops", "currencies", "stakes", "wagered", "payouts", "profits", "multipliers"),
    *("statuses", "money_problems", "ids", "sheets", "problems"),
)


@dataclass(frozen=True, repr=False)
class History:
    files: Coded[str]
    lines: Array
    pairs: Coded[SeedPair]
    # Nonces and game numbers are negative where there is none; times and targets are NaN.
    nonces: Array
    games: Array
    times: Array
    claims: Coded[Claim]
    # The number that each of `claims.values` is, or NaN.
    claim_numbers: Array
    terms: Coded[Terms]
    targets: Array
    # Where a player cashed out by hand. Unlike a target, this was not fixed before the result.
    stops: Array
    currencies: Coded[str]
    stakes: Amounts
    # The stake with any doubles, splits and side bets.
    wagered: Amounts
    # Three ways to say what a bet was paid. A row may state any of them.
    payouts: Amounts
    profits: Amounts
    multipliers: Amounts
    statuses: Coded[str]
    # Why a row's money cannot be checked, where reading it showed that; empty for the rest.
    money_problems: Coded[str]
    sheets: Coded[str]
    ids: Ids
    # Why a row cannot be checked at all; empty for the rest.
    problems: Coded[str]
    schemes: Mapping[str, Scheme] = field(default_factory=dict)
    # Why each of the other schemes that rows name cannot be used.
    unknown_schemes: Mapping[str, str] = field(default_factory=dict)
    # Text from seed files and captures that may be revealed seeds.
    revealed: Sequence[str] = ()
    # Rows at the very end of a file that stops in mid-line, with the field that may be cut short.
    unfinished: Mapping[int, str] = field(default_factory=dict)
    # True if any file has a column of schemes, which then outranks the one that was given.
    names_schemes: bool = False
    # For each file, the headers of the columns that nothing was read from.
    unused_columns: Mapping[str, Sequence[str]] = field(default_factory=dict)
    # The id of the scheme that the user named, and those that the rows had before any correction.
    given_scheme: str | None = None
    schemes_as_read: frozenset[str] = frozenset()
    # Bets that make no claim of fairness. They have no rows.
    out_of_scope: int = 0
    sources: Sequence[Source] = ()
    notes: Sequence[str] = ()

    def __len__(self) -> int:
        return len(self.lines)

    def take(self, rows: Array) -> "History":
        columns = {name: getattr(self, name).take(rows) for name in _COLUMNS}
        columns["pairs"] = columns["pairs"].compact()
        columns["ids"] = Ids(np.array([0, len(rows)]), [columns["ids"]])
        return replace(self, **columns, unfinished={})

    @property
    def states_money(self) -> Array:
        """True for each row that says what its bet was paid."""
        stated: Array = self.payouts.stated | self.profits.stated | self.multipliers.stated
        return stated

    def by_scheme(self, rows: Array) -> list[tuple[Scheme, Array]]:
        """These rows, which must have known schemes, parted by scheme."""
        names = Coded.of(pair.scheme for pair in self.pairs.values)
        if len(names.values) == 1:
            return [(self.schemes[names.values[0]], rows)] if len(rows) else []
        parts = groups(names.codes[self.pairs.codes[rows]])
        return [(self.schemes[names.values[code]], rows[places]) for code, places in parts]
