"""Plays many rounds through a scheme's real digests, on seeds that follow from one number."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from pfschemes.batches import Batch, BetColumns, HexRows, Outcomes, row_bytes, with_random_seeds
from pfschemes.errors import InputError, MissingExtraError, PluginError, UndefinedOutcomeError
from pfschemes.schemes.scheme import Params, Scheme

# Digits serve whether a scheme takes its client seed as text, as hex or as a number.
_CLIENT_SEED = "12345678"
_SEEDS_AT_ONCE = 2**19


@dataclass(frozen=True)
class Roller:
    """Rolls one seed pair with rising nonces; without a nonce, a new server seed each round."""

    scheme: Scheme
    seed: int
    client_seed: str
    # Set if the scheme refuses plain hex seeds: a seed of the shape that it needs.
    example_seed: str | None = None

    @staticmethod
    def of(scheme: Scheme, seed: int, params: Params) -> "Roller":
        """Uses plain hex seeds, unless only seeds like those of the scheme's vectors will do."""
        roller = Roller(scheme, seed, scheme.defaults.get("client_seed", _CLIENT_SEED))
        try:
            roller.preview(params, 16)
        except (InputError, PluginError):
            if not scheme.vectors:
                raise
            # A calculator's example may use a word for its seed, so the longest is the safest.
            known = max(scheme.vectors, key=lambda vector: len(vector.server_seed))
            client_seed = known.client_seed or roller.client_seed
            roller = replace(roller, client_seed=client_seed, example_seed=known.server_seed)
        return roller

    def preview(self, params: Params, count: int) -> Outcomes:
        """A few rounds to plan with. They share no seed with those that are then tested."""
        outcomes = Outcomes.joined(list(self.play(params, count, "preview")))
        for failure, _ in outcomes.errors.items():
            if outcomes.errors.mask.all() or failure.kind in (PluginError, MissingExtraError):
                error = InputError if failure.kind is UndefinedOutcomeError else failure.kind
                raise error(f"{self.scheme.id} gives no outcome: {failure.message}")
        return outcomes

    def play(self, params: Params, count: int, purpose: str = "play") -> Iterator[Outcomes]:
        """The rounds in chunks, which are computed ahead on all cores and come in order."""
        entropy = hashlib.sha256(f"{purpose}:{self.seed}".encode()).digest()
        if "nonce" in self.scheme.inputs:
            nonces = range(self.scheme.nonces.first[0], self.scheme.nonces.first[0] + count)
            server_seed = self._server_seed(entropy)
            yield from self.scheme.roll_chunks(server_seed, self.client_seed, nonces, params)
            return
        generator = np.random.PCG64(int.from_bytes(entropy))
        for start in range(0, count, _SEEDS_AT_ONCE):
            rows = min(_SEEDS_AT_ONCE, count - start)
            raw = generator.random_raw((rows, 4)).astype("<u8", copy=False).view(np.uint8)
            batch = Batch(rows, HexRows(raw), self.client_seed, params=params, job=count)
            if self.example_seed:
                example = replace(batch, rows=1, server_seed=self.example_seed)
                batch = with_random_seeds(example, rows, raw[0].tobytes())
            yield from self.scheme.compute_chunks(batch)

    def inspect_digest(self, params: Params) -> tuple[int, bool]:
        """The digest's size in bytes, and whether it can be taken as uniform."""
        calculation = self.scheme.calculation
        if size := calculation.digest.uniform_bytes:
            return size, True
        seed = self._server_seed(hashlib.sha256().digest())
        batch = Batch(1, seed, self.client_seed, 1, self.scheme.read_params(params))
        bets = BetColumns(batch, self.scheme.constants)
        digest = calculation.hashed(bets, {}).digests(0).tobytes()
        _, message = calculation.digest.pieces(bets, calculation.cursor.value(bets, 0))
        # A digest that declares nothing is trusted, unless it just passes its message on.
        # Then it is uniform only if that message is the bytes of the seed.
        is_hashed = not row_bytes(message, 1)[0].startswith(digest)
        return len(digest), is_hashed or digest.hex() == seed

    def _server_seed(self, entropy: bytes) -> str:
        if not self.example_seed:
            return entropy.hex()
        batch = with_random_seeds(Batch(1, self.example_seed), 1, entropy)
        return str(BetColumns(batch, {}).each(batch.server_seed)[0])


def defined(outcomes: Outcomes) -> Outcomes:
    """The rounds that have an outcome."""
    if not outcomes.errors.any():
        return outcomes
    return outcomes.take(np.flatnonzero(~outcomes.errors.mask))
