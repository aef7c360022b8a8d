"""Runs a scheme's parts in turn on a batch, and a long job in chunks that bound its memory."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from pfschemes._util.columns import Array, Coded
from pfschemes._util.jobs import in_parallel, usable_cores
from pfschemes.batches import ROW_ERRORS, Batch, BetColumns, HexRows, Outcomes, Pieces, row_bytes
from pfschemes.errors import (
    DefinitionError,
    MissingExtraError,
    PluginError,
    UndefinedOutcomeError,
    UnevenBatchError,
)
from pfschemes.formula.stream import Digests, StreamColumns
from pfschemes.formula.values import python_values
from pfschemes.plugins import Registration, Registry
from pfschemes.schemes import adapters
from pfschemes.schemes.digests import HashlibDigest, accelerated
from pfschemes.schemes.explain import DigestStep, Explanation
from pfschemes.schemes.mapping import FormulaMapping
from pfschemes.schemes.spec import Anchor
from pfschemes.schemes.templates import Template

# Only a digest as long as its message, such as `none`, can come near this.
MAX_STREAM_BYTES = 2**19
PLUGIN_MAPPING = "a plugin's function of the digest"
# The first chunk is small, because it is what shows how much memory a bet takes.
_SMALLEST = 256
_LARGEST = 32_768
# A chunk's rows times one bet's `cells` stay below this.
_CELLS = 2**25
# Python runs between NumPy's calls, one thread at a time, so more threads would only queue.
_MOST_THREADS = 8


class Chunk(NamedTuple):
    outcomes: Outcomes
    # A measure of the memory that one bet took.
    cells: int
    # True if a batch digest did the hashing, without the GIL, and no part was called bet by bet.
    suits_threads: bool = False


@dataclass(frozen=True)
class Hash:
    """An algorithm with its key and message: a scheme's digest, commitment or chain link."""

    registry: Registry
    algorithm: Registration
    key: Template | None
    message: Registration
    # The message as the scheme file writes it; None if a plugin builds it.
    template: Template | None
    keep_bytes: int | None = None

    @cached_property
    def uses(self) -> frozenset[str]:
        return self.message.uses | (self.key.uses if self.key else frozenset())

    @property
    def description(self) -> str:
        message = self.message.declared.description or "a plugin's message"
        key = f", key {self.key.description}" if self.key else ""
        cut = f", first {self.keep_bytes} bytes" if self.keep_bytes else ""
        return f"{self.algorithm.name} of {message}{key}{cut}"

    @cached_property
    def in_hashlib(self) -> HashlibDigest | None:
        """The `hashlib` algorithm that this one declares itself equal to."""
        declared = self.algorithm.declared
        name, keyed = declared.hashlib_name, bool(declared.keyed)
        # A part that is given a key but does not declare one may do anything with it.
        return HashlibDigest(name, keyed) if name and keyed == bool(self.key) else None

    @property
    def uniform_bytes(self) -> int | None:
        """The size of a digest, if random bytes can stand in for it."""
        declared = self.algorithm.declared
        size = declared.digest_size if declared.uniform else None
        return size and min(size, self.keep_bytes or size)

    def pieces(self, bets: BetColumns, cursor: Any = None) -> tuple[Pieces, Pieces]:
        """The key and the message."""
        key = self.key.on_columns(bets, cursor) if self.key else ()
        return key, adapters.messages(self.message, bets, cursor)

    def digests(self, bets: BetColumns, cursor: Any = None, job: int = 0) -> Array:
        """Each row's digest, as bytes of shape (rows, digest size)."""
        key, message = self.pieces(bets, cursor)
        whole = None
        if self.in_hashlib and not bets.batch.recheck:
            whole = accelerated(self.registry, self.in_hashlib, key, message, bets.rows, job)
            bets.accelerated |= whole is not None
        if whole is None:
            whole = adapters.digests(self.algorithm, bets, key, message)
        return whole[:, : self.keep_bytes] if self.keep_bytes else whole

    def on_columns(self, bets: BetColumns) -> list[str]:
        """As a commitment: each row's digest in hex."""
        return HexRows(self.digests(bets, job=bets.batch.job)).tolist()


@dataclass(frozen=True)
class Cursor:
    """The number that tells one bet's digests apart. `start` may name a parameter."""

    start: int | str = 0
    step: int = 1
    per_choice: bool = False

    def value(self, bets: BetColumns, index: int) -> Any:
        start = bets[self.start] if isinstance(self.start, str) else self.start
        if isinstance(start, Coded):
            start = start.array(int, np.int64)
        return start + index * self.step


@dataclass(frozen=True)
class Calculation:
    digest: Hash
    cursor: Cursor
    mapping: Registration
    # The mapping as the scheme file writes it; None if it is a plugin's.
    formulas: FormulaMapping | None
    constants: Mapping[str, Any]

    @cached_property
    def in_columns(self) -> bool:
        """True if no part must be called bet by bet."""
        parts = self.digest.message, self.digest.algorithm, self.mapping
        return all(part.declared.on_columns for part in parts)

    def stream(self, digests: Digests) -> StreamColumns:
        """These digests, to be read as the scheme reads its own."""
        endless = "cursor" in self.digest.uses
        return StreamColumns(digests, endless=endless, per_choice=self.cursor.per_choice)

    def hashed(self, bets: BetColumns, computed: dict[int, Array]) -> StreamColumns:
        """The batch's stream. Each digest is computed when first read, and kept in `computed`."""
        endless = "cursor" in self.digest.uses

        def digests(index: int) -> Array:
            index = index if endless else 0
            if index not in computed:
                bets.digests = len(computed) + 1
                job = bets.batch.job * bets.digests
                block = self.digest.digests(bets, self.cursor.value(bets, index), job)
                if computed and block.shape != next(iter(computed.values())).shape:
                    raise UndefinedOutcomeError("the digests of one bet differ in length")
                if block.shape[1] * bets.digests > MAX_STREAM_BYTES:
                    raise DefinitionError(
                        f"one bet needs more than the limit of {MAX_STREAM_BYTES:,} digest bytes"
                    )
                computed[index] = block
            return computed[index]

        return self.stream(digests)

    def outcomes(self, stream: StreamColumns, bets: BetColumns) -> Outcomes:
        return adapters.outcomes(self.mapping, stream, bets)

    def run(self, batch: Batch) -> Chunk:
        bets = BetColumns(batch, self.constants)
        computed: dict[int, Array] = {}
        try:
            outcomes = self.outcomes(self.hashed(bets, computed), bets)
        except (UnevenBatchError, MissingExtraError, PluginError, UndefinedOutcomeError) as error:
            if batch.rows == 1:
                return Chunk(_failed(bets, error), 1)
            # Halving finds the rows at fault, and lets the others keep their results.
            halves = slice(batch.rows // 2), slice(batch.rows // 2, None)
            chunks = [self.run(batch.take(half)) for half in halves]
            outcomes = Outcomes.joined([chunk.outcomes for chunk in chunks])
            return Chunk(outcomes, max(chunk.cells for chunk in chunks))
        held = sum(block.shape[1] for block in computed.values()) + bets.longest_text
        return Chunk(outcomes, bets.operations + held // 2, bets.accelerated and self.in_columns)

    def explain(self, batch: Batch, scheme: str, commitment: str | None) -> Explanation:
        """The calculation of a batch of one."""
        bets = BetColumns(batch, self.constants)
        computed: dict[int, Array] = {}
        stream = self.hashed(bets, computed)
        stream.reads = []
        try:
            outcomes = self.outcomes(stream, bets)
        except ROW_ERRORS as error:
            outcomes, bets.steps = _failed(bets, error), []
        bets.errors.raise_first(unless=UndefinedOutcomeError)
        row_error = bets.errors.of(0)
        return Explanation(
            scheme,
            commitment,
            self.digest.algorithm.name,
            {index: self._step(bets, index, block) for index, block in computed.items()},
            stream.reads,
            [(name, formula, python_values(value, 1)[0]) for name, formula, value in bets.steps],
            self.formulas.randint_text if self.formulas else None,
            self.mapping.declared.description or PLUGIN_MAPPING,
            outcomes.tolist()[0],
            row_error.message if row_error else None,
        )

    def _step(self, bets: BetColumns, index: int, block: Array) -> DigestStep:
        cursor = self.cursor.value(bets, index)
        key, message = self.digest.pieces(bets, cursor)
        return DigestStep(
            bets.each(cursor)[0] if "cursor" in self.digest.uses else None,
            row_bytes(key, 1)[0] if self.digest.key else None,
            row_bytes(message, 1)[0],
            block[0].tobytes(),
        )


def _failed(bets: BetColumns, error: Exception) -> Outcomes:
    bets.errors.mark(True, bets.row_error(error, 0))
    return Outcomes.of([None], bets.errors)


@dataclass(frozen=True)
class Chain:
    """`link` gives the previous round's hash. The games are those that this scheme played."""

    link: Hash
    anchors: tuple[Anchor, ...] = ()
    first_game: int | None = None
    last_game: int | None = None


def in_chunks(rows: int, compute: Callable[[slice], Chunk]) -> Iterator[Outcomes]:
    """The outcomes of all the rows, in order. `compute` may be called from several threads."""
    done, size, threads = 0, _SMALLEST, 1
    while done < rows and threads == 1:
        chunk = compute(slice(done, done + size))
        done += size
        size = min(max(_CELLS // max(chunk.cells, 1), _SMALLEST), _LARGEST)
        if chunk.suits_threads and rows - done > size:
            threads = min(usable_cores(), _MOST_THREADS)
        yield chunk.outcomes
    if done < rows:
        # glibc returns each chunk's memory to the system, only to fault it in again for the next,
        # until it has seen a block this large freed (see M_MMAP_THRESHOLD in mallopt). That costs
        # `analyze` of plinko more than its margin over the target of 30 times Node's speed.
        np.empty(30 * 2**20, np.uint8)
        parts = (slice(start, start + size) for start in range(done, rows, size))
        yield from (chunk.outcomes for chunk in in_parallel(compute, parts, threads))
