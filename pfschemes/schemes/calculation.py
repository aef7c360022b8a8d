"""Runs a scheme's parts in turn on one batch: message, digest, mapping."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from pfschemes.columns import Array
from pfschemes.errors import DefinitionError, MissingExtraError, PluginError, UndefinedOutcomeError
from pfschemes.formula.stream import Source
from pfschemes.formula.values import python_values
from pfschemes.schemes.batch import ROW_ERRORS, Batch, Inputs
from pfschemes.schemes.chunking import Chunk
from pfschemes.schemes.explanation import DigestStep, Explanation
from pfschemes.schemes.hashing import HashlibDigest, row_bytes
from pfschemes.schemes.mappings import BatchMapping, FormulaMapping, Mapped
from pfschemes.schemes.outcomes import Outcomes
from pfschemes.schemes.parts import Cursor, Hash, UnevenBatchError
from pfschemes.schemes.templates import Template

# Only a digest as long as its message, such as `none`, can come near this.
MAX_STREAM_BYTES = 2**19


@dataclass(frozen=True)
class Calculation:
    digest: Hash
    cursor: Cursor
    mapping: BatchMapping
    constants: Mapping[str, Any]

    @cached_property
    def in_columns(self) -> bool:
        """True if no part is a function of one bet, which a batch must call row by row."""
        return (
            isinstance(self.digest.message, Template)
            and isinstance(self.digest.algorithm.thing, HashlibDigest)
            and isinstance(self.mapping, FormulaMapping)
        )

    def source(self, inputs: Inputs, computed: dict[int, Array]) -> Source:
        """The batch's stream. Each digest is computed when first read, and kept in `computed`."""
        endless = "cursor" in self.digest.names

        def digests(index: int) -> Array:
            index = index if endless else 0
            if index not in computed:
                inputs.digests = len(computed) + 1
                job = inputs.batch.job * inputs.digests
                block = self.digest.digests(inputs, self.cursor.value(inputs, index), job)
                if computed and block.shape != next(iter(computed.values())).shape:
                    raise UndefinedOutcomeError("the digests of one bet differ in length")
                if block.shape[1] * inputs.digests > MAX_STREAM_BYTES:
                    raise DefinitionError(
                        f"one bet needs more than the limit of {MAX_STREAM_BYTES:,} digest bytes"
                    )
                computed[index] = block
            return computed[index]

        return Source(digests, endless=endless, per_choice=self.cursor.per_choice)

    def run(self, batch: Batch) -> Chunk:
        inputs = Inputs(batch, self.constants)
        computed: dict[int, Array] = {}
        try:
            mapped = self.mapping.apply(self.source(inputs, computed), inputs)
        except (UnevenBatchError, MissingExtraError, PluginError, UndefinedOutcomeError) as error:
            if batch.rows == 1:
                return Chunk(_failed(inputs, error).outcomes, 1)
            # Halving finds the rows at fault, and lets the others keep their results.
            halves = slice(batch.rows // 2), slice(batch.rows // 2, None)
            parts = [self.run(batch.take(half)) for half in halves]
            outcomes = Outcomes.joined([part.outcomes for part in parts])
            return Chunk(outcomes, max(part.cells for part in parts))
        held = sum(block.shape[1] for block in computed.values()) + inputs.longest_text
        return Chunk(
            mapped.outcomes,
            mapped.operations + held // 2,
            inputs.accelerated and self.in_columns,
        )

    def explain(self, batch: Batch, scheme: str, commitment: str | None) -> Explanation:
        """The calculation of a batch of one."""
        inputs = Inputs(batch, self.constants)
        computed: dict[int, Array] = {}
        source = self.source(inputs, computed)
        source.reads = []
        try:
            mapped = self.mapping.apply(source, inputs)
        except ROW_ERRORS as error:
            mapped = _failed(inputs, error)
        trouble = inputs.troubles.of(0)
        if trouble and trouble.error is not UndefinedOutcomeError:
            raise trouble.exception()
        mapping = self.mapping if isinstance(self.mapping, FormulaMapping) else None
        return Explanation(
            scheme,
            commitment,
            self.digest.algorithm.name,
            {index: self._step(inputs, index, block) for index, block in computed.items()},
            source.reads,
            [
                (name, mapping.steps[name].text, python_values(value, 1)[0])
                for name, value in mapped.steps.items()
                if mapping
            ],
            mapping.randint.text if mapping and mapping.randint in mapping.formulas else None,
            mapping.outcome.text if mapping else "a plugin's function of the digest",
            mapped.outcomes.tolist()[0],
            trouble.message if trouble else None,
        )

    def _step(self, inputs: Inputs, index: int, block: Array) -> DigestStep:
        cursor = self.cursor.value(inputs, index)
        key, message = self.digest.pieces(inputs, cursor)
        return DigestStep(
            inputs.each(cursor)[0] if "cursor" in self.digest.names else None,
            row_bytes(key, 1)[0] if self.digest.key else None,
            row_bytes(message, 1)[0],
            block[0].tobytes(),
        )


def _failed(inputs: Inputs, error: Exception) -> Mapped:
    inputs.troubles.mark(True, inputs.trouble(error, 0))
    return Mapped(Outcomes.of([None], inputs.troubles), {}, 0)
