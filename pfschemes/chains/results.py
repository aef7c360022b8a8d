"""The results of a chain's games: those before a hash, or all that its checkpoints cover."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from pfschemes._util.columns import Array
from pfschemes._util.jobs import Progress, no_progress, prefetched
from pfschemes.batches import Batch, HexRows, Outcome, Outcomes
from pfschemes.chains.checkpoints import all_hashes
from pfschemes.chains.known import KnownChain
from pfschemes.chains.link import Link
from pfschemes.chains.locate import Place
from pfschemes.errors import InputError, UndefinedOutcomeError
from pfschemes.schemes.explain import show_outcome
from pfschemes.schemes.scheme import Params, Scheme

# Where a summary divides multipliers. The first band is the games that nobody could win.
_BANDS = (1.01, 2, 10, 100, 1_000, 10_000)


class Game(NamedTuple):
    """One game. Its steps and number are None where unknown, and so is an undefined outcome."""

    hash: str
    steps: int | None
    game: int | None
    era: str
    outcome: Outcome | None


class Results(NamedTuple):
    """Many games of one chain, as columns."""

    steps: Array
    hashes: HexRows
    outcomes: Outcomes


def games_from(
    scheme: Scheme,
    start: Place | str,
    count: int,
    *,
    salt: str | None = None,
    params: Params | None = None,
    progress: Progress = no_progress,
) -> list[Game]:
    """A game and those before it, `count` in all and newest first, as far back as the anchor.

    From a `Place`, each game is computed by the era that played it. From a bare hash, all are
    computed by `scheme`, and nothing shows that the site played them.
    """
    if count < 1:
        raise InputError(f"the count of games must be at least 1, got {count}")
    scheme.read_params(params or {})
    if isinstance(start, str):
        link = Link(scheme)
        table = link.table(link.trail(link.read(start), count))
        outcomes = _outcomes(scheme, table, salt, params, progress)
        return [Game(raw, None, None, scheme.id, outcome) for raw, outcome in outcomes]
    link = start.chains[0].link
    # The anchor ends the chain, and is a game only if it was asked about.
    steps = np.arange(start.steps, max(start.steps - count, min(start.steps - 1, 0)), -1)
    table = link.table(link.trail(bytes.fromhex(start.hash), len(steps)))
    games, waiting = [], np.ones(len(steps), bool)
    for chain in start.chains:
        rows = np.flatnonzero(waiting & chain.covers(steps))
        waiting[rows] = False
        if len(rows):
            era = chain.era
            theirs = {name: value for name, value in (params or {}).items() if name in era.params}
            outcomes = _outcomes(era, table[rows], _salt(chain, salt), theirs, progress)
            games += [
                _game(chain, raw, up, outcome)
                for up, (raw, outcome) in zip(steps[rows].tolist(), outcomes, strict=True)
            ]
    return sorted(games, key=lambda game: -(game.steps or 0))


def _game(chain: KnownChain, game_hash: str, steps: int, outcome: Outcome | None) -> Game:
    return Game(game_hash, steps, chain.game(steps), chain.era.id, outcome)


def _outcomes(
    scheme: Scheme, table: Array, salt: str | None, params: Params | None, progress: Progress
) -> Iterator[tuple[str, Outcome | None]]:
    hashes = HexRows(table)
    batch = Batch(len(table), hashes, salt, params=params or {}, job=len(table))
    found: list[Outcome | None] = []
    for outcomes in scheme.compute_chunks(batch):
        # A game may have no outcome, but any other error, such as a missing extra, is raised.
        outcomes.errors.raise_first(unless=UndefinedOutcomeError)
        found += outcomes.tolist()
        progress("computing results", len(found), len(table))
    return zip(hashes.tolist(), found, strict=True)


def _salt(chain: KnownChain, given: str | None) -> str | None:
    bound = chain.anchor.salt
    if bound and given and given != bound and "client_seed" in chain.era.inputs:
        raise InputError(
            f"the chain that ends in {chain.anchor.hash} has the salt {bound}, not the one given"
        )
    return bound or given


def recompute(
    chain: KnownChain,
    *,
    salt: str | None = None,
    params: Params | None = None,
    progress: Progress = no_progress,
) -> Iterator[Results]:
    """Every game of the chain's era up to the last checkpoint, in blocks and in no order.

    Each link is hashed on the way, and a wrong checkpoint raises before the iteration ends.
    """
    last = min(chain.last_steps, chain.checkpoints.links)
    played, done = range(max(chain.first_steps, 1), last + 1), 0
    salt, job = _salt(chain, salt), 2 * len(played)
    # Walk the next block while this one is computed: a walk alone would leave cores idle.
    for steps, table in prefetched(all_hashes(chain.link, chain.checkpoints, played, job), 1):
        batch, start = Batch(len(table), HexRows(table), salt, params=params or {}, job=job), 0
        for outcomes in chain.era.compute_chunks(batch):
            rows = slice(start, start + len(outcomes))
            start, done = rows.stop, done + len(outcomes)
            progress("computing results", done, len(played))
            outcomes.errors.raise_first(unless=UndefinedOutcomeError)
            yield Results(steps[rows], HexRows(table[rows]), outcomes)


@dataclass
class Summary:
    """A count of results: multipliers by band, and anything else by value."""

    chain: KnownChain = field(repr=False)
    games: int = 0
    undefined: int = 0
    # The game with the highest multiplier.
    highest: Game | None = None
    # By the least value of a band, or by value.
    _counts: Counter[Any] = field(default_factory=Counter)

    def add(self, results: Results) -> None:
        steps, hashes, outcomes = results
        self.games += len(steps)
        if outcomes.errors.any():
            defined = np.flatnonzero(~outcomes.errors.mask)
            self.undefined += len(steps) - len(defined)
            steps, hashes, outcomes = steps[defined], hashes.take(defined), outcomes.take(defined)
        values = outcomes.value
        if not isinstance(values, np.ndarray):
            self._counts.update(map(show_outcome, outcomes))
        elif values.dtype.kind != "f":
            found, counts = np.unique(values, return_counts=True)
            self._counts.update(dict(zip(found.tolist(), counts.tolist(), strict=True)))
        elif len(values):
            self._add_multipliers(values, steps, hashes)

    def _add_multipliers(self, values: Array, steps: Array, hashes: HexRows) -> None:
        at_least = [len(values), *(int(np.count_nonzero(values >= low)) for low in _BANDS), 0]
        for place, low in enumerate((0, *_BANDS)):
            self._counts[low] += at_least[place] - at_least[place + 1]
        best = int(values.argmax())
        if self.highest is None or values[best] > self.highest.outcome:
            self.highest = _game(self.chain, hashes[best], int(steps[best]), float(values[best]))

    @property
    def counts(self) -> dict[str, int]:
        """The games in each band or with each value, in order, by a label for people."""
        labels: dict[Any, str] = {}
        if self.highest:
            labels = {low: f"{low} to under {high}" for low, high in pairwise(_BANDS)}
            labels |= {0: f"under {_BANDS[0]}", _BANDS[-1]: f"{_BANDS[-1]} or more"}
        return {labels.get(key, str(key)): self._counts[key] for key in sorted(self._counts)}

    def as_dict(self) -> dict[str, Any]:
        return {
            "anchor": self.chain.anchor.hash,
            "games": self.games,
            "undefined": self.undefined,
            "counts": self.counts,
            "highest": self.highest and self.highest._asdict(),
        }


def summarize(
    chain: KnownChain,
    *,
    salt: str | None = None,
    params: Params | None = None,
    progress: Progress = no_progress,
) -> Summary:
    """Count the results that `recompute` gives."""
    summary = Summary(chain)
    for results in recompute(chain, salt=salt, params=params, progress=progress):
        summary.add(results)
    return summary
