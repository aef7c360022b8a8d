"""The step from one game's hash to the previous game's, for one hash or for many."""

import hashlib
from binascii import hexlify, unhexlify
from collections.abc import Callable, Container, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

import numpy as np

from pfschemes._util.columns import Array
from pfschemes.batches import Batch, BetColumns, HexRows
from pfschemes.errors import InputError, shown
from pfschemes.plugins import Registration
from pfschemes.schemes.calculation import Hash
from pfschemes.schemes.digests import accelerated_trails
from pfschemes.schemes.scheme import Scheme
from pfschemes.schemes.templates import Field


class Link:
    """A scheme's chain step, on hashes as raw bytes. A table has a hash in each row."""

    def __init__(self, scheme: Scheme) -> None:
        if scheme.chain is None:
            raise InputError(f"{scheme.id} is not a hash-chain game")
        self._scheme, self._hash = scheme, scheme.chain.link
        self._params = scheme.read_params({}) if self._hash.uses & scheme.params.keys() else {}
        values = {**scheme.constants, **self._params}
        templates = [
            template.text for template in (self._hash.key, self._hash.template) if template
        ]
        settings = [f"{name}={values[name]!r}" for name in sorted(self._hash.uses & values.keys())]
        # Links with the same rule are the same link, whichever scheme states it.
        self.rule = " ".join([self._hash.algorithm.name, *templates, *settings])
        self.size = self.step_all(np.zeros((1, 32), np.uint8)).shape[1]
        if self.step_all(np.zeros((1, self.size + 1), np.uint8)).shape[1] != self.size:
            raise InputError(f"{scheme.id}: the chain's algorithm gives hashes of no fixed length")
        self._plain = _plain_step(self._hash)

    def read(self, text: str) -> bytes:
        """A hash from its hex digits, in either case."""
        if (raw := self.try_read(text)) is None:
            raise InputError(
                f"a hash of {self._scheme.id} is {2 * self.size} hex digits, "
                f"but got {len(text):,} characters: {shown(text)}"
            )
        return raw

    def try_read(self, text: str) -> bytes | None:
        try:
            return unhexlify(text) if len(text) == 2 * self.size else None
        except ValueError:
            return None

    def read_all(self, texts: Sequence[str]) -> Sequence[bytes | None]:
        """`try_read` of each, in one go where all are well formed."""
        if set(map(len, texts)) == {2 * self.size}:
            with suppress(ValueError):
                return list(map(unhexlify, texts))
        return list(map(self.try_read, texts))

    def table(self, hashes: list[bytes]) -> Array:
        """The hashes as bytes of shape (hashes, size)."""
        return np.frombuffer(b"".join(hashes), np.uint8).reshape(len(hashes), self.size)

    def step_all(self, table: Array, job: int = 0) -> Array:
        """One step from each row. `job` is the whole job's links, for a batch digest to judge."""
        batch = Batch(len(table), HexRows(table), params=self._params)
        bets = BetColumns(batch, self._scheme.constants)
        previous = self._hash.digests(bets, job=job)
        bets.errors.raise_first()
        return previous

    def trails(self, table: Array, steps: int, job: int) -> Array:
        """`table`, then one step from each row, and so on: `steps` + 1 tables, end to end."""
        if self._plain and (digest := self._hash.in_hashlib):
            in_hex = self._plain[1] is hexlify
            fast = accelerated_trails(self._hash.registry, digest, table, in_hex, steps, job)
            if fast is not None:
                return fast
        tables = [table]
        for _ in range(steps):
            tables.append(self.step_all(tables[-1], job))
        return np.concatenate(tables)

    def walk(self, at: bytes, steps: int, stops: Container[bytes] = ()) -> tuple[bytes, int]:
        """Take this many steps, or fewer to one of `stops`. Gives the hash and the steps taken."""
        taken = 0
        if self._plain is None:
            while taken < steps and not (taken and at in stops):
                at, taken = self.step_all(self.table([at])).tobytes(), taken + 1
            return at, taken
        # Each link needs the one before, so nothing beats a bare loop.
        new, encode = self._plain
        for taken in range(1, steps + 1):  # noqa: B007 - `taken` is returned
            at = new(encode(at)).digest()
            if at in stops:
                break
        return at, taken

    def trail(self, at: bytes, count: int) -> list[bytes]:
        """`at` and the hashes before it: `count` in all, newest first."""
        hashes = [at]
        for _ in range(count - 1):
            at = self.walk(at, 1)[0]
            hashes.append(at)
        return hashes


def _plain_step(link: Hash) -> tuple[Any, Callable[[bytes], bytes]] | None:
    """The `hashlib` constructor and the encoding of a link that hashes the seed and no more."""
    digest = link.in_hashlib
    if digest is None or digest.keyed or link.template is None:
        return None
    match link.template.parts:
        case (Field(name="server_seed", filters=()),):
            encode: Callable[[bytes], bytes] = hexlify
        case (Field(name="server_seed", filters=(Registration(name="unhex"),)),):
            encode = bytes
        case _:
            return None
    name = digest.hashlib_name
    return getattr(hashlib, name, None) or partial(hashlib.new, name), encode
