"""Commitments, messages and digests on whole batches, from templates or plugins' functions."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Protocol

import numpy as np

from pfschemes.columns import Array, Coded
from pfschemes.extension.registry import Registration, Registry
from pfschemes.schemes.acceleration import accelerated
from pfschemes.schemes.batch import Inputs
from pfschemes.schemes.hashing import HashlibDigest, row_bytes
from pfschemes.schemes.protocols import HexRows, Pieces
from pfschemes.schemes.templates import Template


class UnevenBatchError(Exception):
    """The rows cannot share columns, so each must be computed as a batch of its own."""


class Message(Protocol):
    @property
    def names(self) -> frozenset[str]:
        """The inputs that it needs."""

    def render(self, inputs: Inputs, cursor: Any = None) -> Pieces: ...


class Committer(Protocol):
    @property
    def names(self) -> frozenset[str]:
        """The inputs that it needs."""

    def hashes(self, inputs: Inputs) -> list[str]:
        """The commitment of each row, in lower case; it means nothing where a row has trouble."""


def call_plugin(part: Registration, expected: type | tuple[type, ...], *arguments: Any) -> Any:
    def call() -> Any:
        result = part.thing(*arguments)
        if not isinstance(result, expected):
            raise TypeError(f"{part.name} returned {type(result).__name__}")
        return result

    return part.plugin.guard(call)


@dataclass(frozen=True)
class PluginMessage:
    builder: Registration
    names: frozenset[str]

    def render(self, inputs: Inputs, cursor: Any = None) -> Pieces:
        cursors = inputs.each(cursor)

        def build(row: int) -> bytes:
            message = call_plugin(self.builder, (bytes, str), inputs.bets[row], cursors[row])
            return message.encode() if isinstance(message, str) else bytes(message)

        messages = [message or b"" for message in inputs.for_each_row(build)]
        return (Coded(messages, np.arange(inputs.rows)),)


@dataclass(frozen=True)
class Hash:
    """An algorithm with its key and message: a scheme's digest, commitment or chain link."""

    registry: Registry
    algorithm: Registration
    key: Template | None
    message: Message
    keep_bytes: int | None = None

    @cached_property
    def names(self) -> frozenset[str]:
        return self.message.names | (self.key.names if self.key else frozenset())

    def pieces(self, inputs: Inputs, cursor: Any = None) -> tuple[Pieces, Pieces]:
        """The key and the message."""
        key = self.key.render(inputs, cursor) if self.key else ()
        return key, self.message.render(inputs, cursor)

    def digests(self, inputs: Inputs, cursor: Any = None, job: int = 0) -> Array:
        """Each row's digest, as bytes of shape (rows, digest size)."""
        key, message = self.pieces(inputs, cursor)
        function = self.algorithm.thing
        if not isinstance(function, HashlibDigest):
            whole = self._row_by_row(inputs, key, message)
        elif (fast := accelerated(self.registry, function, key, message, inputs.rows, job)) is None:
            whole = function.many(key, message, inputs.rows)
        else:
            whole, inputs.accelerated = fast, True
        return whole[:, : self.keep_bytes] if self.keep_bytes else whole

    def _row_by_row(self, inputs: Inputs, key: Pieces, message: Pieces) -> Array:
        keys, messages = row_bytes(key, inputs.rows), row_bytes(message, inputs.rows)
        digests = inputs.for_each_row(
            lambda row: call_plugin(self.algorithm, bytes, keys[row], messages[row])
        )
        sizes = {len(digest) for digest in digests if digest is not None}
        if len(sizes) > 1:
            raise UnevenBatchError
        blank = bytes(sizes.pop() if sizes else 32)
        joined = b"".join(blank if digest is None else digest for digest in digests)
        return np.frombuffer(joined, np.uint8).reshape(inputs.rows, len(blank))

    def hashes(self, inputs: Inputs) -> list[str]:
        return HexRows(self.digests(inputs, job=inputs.batch.job)).tolist()


@dataclass(frozen=True)
class PluginCommitter:
    rule: Registration
    names: frozenset[str] = frozenset({"server_seed"})

    def hashes(self, inputs: Inputs) -> list[str]:
        found = inputs.for_each_row(lambda row: call_plugin(self.rule, str, inputs.bets[row]))
        return [(commitment or "").lower() for commitment in found]


@dataclass(frozen=True)
class Cursor:
    """The number that tells one bet's digests apart. `start` may name a parameter."""

    start: int | str = 0
    step: int = 1
    per_choice: bool = False

    def value(self, inputs: Inputs, index: int) -> Any:
        start = inputs.names[self.start] if isinstance(self.start, str) else self.start
        if isinstance(start, Coded):
            start = start.array(int, np.int64)
        return start + index * self.step
