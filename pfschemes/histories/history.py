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
Terms: TypeAlias = tuple[tuple[str, str], ...]


class SeedPair(NamedTuple):
    """What a run of bets has in common. An absent value is the empty string."""

    scheme: str
    server_seed: str
    commitment: str
    client_seed: str
    account: str = ""
    # Why a mismatch in these bets may be the file's fault.
    doubts: tuple[Doubt, ...] = ()

    def __repr__(self) -> str:
        return f"<SeedPair of {self.scheme}>"


@dataclass(frozen=True)
class Ids:
    """Bet ids as bytes, left in the blocks in which they were read to save a copy."""

    starts: Array
    blocks: Sequence[Array | None]

    def any(self) -> bool:
        return any(block is not None for block in self.blocks)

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
    *("currencies", "stakes", "payouts", "ids", "problems"),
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
    currencies: Coded[str]
    stakes: Amounts
    payouts: Amounts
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
    sources: Sequence[Source] = ()
    notes: Sequence[str] = ()

    def __len__(self) -> int:
        return len(self.lines)

    def take(self, rows: Array) -> "History":
        columns = {name: getattr(self, name).take(rows) for name in _COLUMNS}
        columns["pairs"] = columns["pairs"].compact()
        columns["ids"] = Ids(np.zeros(1, np.int64), [columns["ids"]])
        return replace(self, **columns, unfinished={})

    def by_scheme(self, rows: Array) -> list[tuple[Scheme, Array]]:
        """These rows, which must have known schemes, parted by scheme."""
        names = Coded.of(pair.scheme for pair in self.pairs.values)
        if len(names.values) == 1:
            return [(self.schemes[names.values[0]], rows)] if len(rows) else []
        parts = groups(names.codes[self.pairs.codes[rows]])
        return [(self.schemes[names.values[code]], rows[places]) for code, places in parts]
