"""Plays rounds through a scheme's real digests, from seeds that one number determines."""

import hashlib
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from pfschemes._util.columns import Coded
from pfschemes.batches import Batch, BetColumns, HexRows, Outcomes
from pfschemes.errors import InputError, MissingExtraError, PluginError, UndefinedOutcomeError
from pfschemes.schemes.scheme import Params, Scheme

# Digits serve whether a scheme takes its client seed as text, as hex or as a number.
_CLIENT_SEED = "12345678"
_SEEDS_AT_ONCE = 2**19
_HEX_RUN = re.compile("[0-9a-fA-F]{16,}")


@dataclass(frozen=True)
class Dealer:
    """One seed pair and its nonces; or, where a scheme has no nonce, a new server seed a round."""

    scheme: Scheme
    seed: int
    client_seed: str
    # A seed of the form that the scheme needs, whose runs of hex digits we replace.
    pattern: str | None = None

    @staticmethod
    def of(scheme: Scheme, seed: int, params: Params) -> "Dealer":
        """Uses plain hex seeds, unless only seeds like those of the scheme's vectors will do."""
        dealer = Dealer(scheme, seed, scheme.defaults.get("client_seed", _CLIENT_SEED))
        try:
            dealer.preview(params, 16)
        except (InputError, PluginError):
            known = next((it for it in scheme.vectors if _HEX_RUN.search(it.server_seed)), None)
            if known is None:
                raise
            client_seed = known.client_seed or dealer.client_seed
            dealer = replace(dealer, client_seed=client_seed, pattern=known.server_seed)
        return dealer

    def preview(self, params: Params, count: int) -> Outcomes:
        """A few rounds to plan with. They share no seed with those that are then tested."""
        outcomes = Outcomes.joined(list(self._chunks(params, count, "preview")))
        for failure, _ in outcomes.errors.items():
            if outcomes.errors.mask.all() or failure.kind in (PluginError, MissingExtraError):
                error = InputError if failure.kind is UndefinedOutcomeError else failure.kind
                raise error(f"{self.scheme.id} gives no outcome: {failure.message}")
        return outcomes

    def play(self, params: Params, count: int) -> Iterator[Outcomes]:
        return self._chunks(params, count, "play")

    def inspect_digest(self, params: Params) -> tuple[int, bool]:
        """The digest's size in bytes, and whether it can be taken as uniform."""
        seed, calculation = self._shaped(hashlib.sha256().hexdigest()), self.scheme.calculation
        batch = Batch(1, seed, self.client_seed, 1, self.scheme.read_params(params))
        digest = (
            calculation.hashed(BetColumns(batch, self.scheme.constants), {}).digests(0).tobytes()
        )
        # An unhashed message is uniform only if it is the bytes of the seed.
        return len(digest), calculation.digest.algorithm.name != "none" or digest.hex() == seed

    def _chunks(self, params: Params, count: int, purpose: str) -> Iterator[Outcomes]:
        root = hashlib.sha256(f"{purpose}:{self.seed}".encode()).hexdigest()
        if "nonce" in self.scheme.inputs:
            nonces = range(self.scheme.nonces.first[0], self.scheme.nonces.first[0] + count)
            yield from self.scheme.roll_chunks(self._shaped(root), self.client_seed, nonces, params)
            return
        generator = np.random.PCG64(int(root, 16))
        for start in range(0, count, _SEEDS_AT_ONCE):
            rows = min(_SEEDS_AT_ONCE, count - start)
            raw = generator.random_raw((rows, 4)).astype("<u8", copy=False).view(np.uint8)
            seeds: HexRows | Coded[str] = HexRows(raw)
            if self.pattern:
                seeds = Coded(list(map(self._shaped, seeds.tolist())), np.arange(rows))
            batch = Batch(rows, seeds, self.client_seed, params=params, job=count)
            yield from self.scheme.compute_chunks(batch)

    def _shaped(self, digits: str) -> str:
        def fresh(run: re.Match[str]) -> str:
            text = hashlib.shake_128(f"{digits}:{run.start()}".encode()).hexdigest(len(run[0]))
            return text[: len(run[0])]

        return _HEX_RUN.sub(fresh, self.pattern) if self.pattern else digits


def defined(outcomes: Outcomes) -> Outcomes:
    """The rounds that have an outcome."""
    if not outcomes.errors.any():
        return outcomes
    return outcomes.take(np.flatnonzero(~outcomes.errors.mask))
