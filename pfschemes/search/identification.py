"""`identify`: which scheme gave these results?"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from pfschemes._util.progress import Progress, no_progress
from pfschemes._util.text import counted
from pfschemes.errors import InputError
from pfschemes.histories.history import FileLike, HistoryLike, ReadOptions
from pfschemes.histories.reading import read_history
from pfschemes.schemes.catalogue import Catalogue, default_catalogue
from pfschemes.schemes.scheme import Scheme
from pfschemes.schemes.yamlfile import write_yaml
from pfschemes.search.bets import CommitmentRules, UsableBets, usable_bets
from pfschemes.search.candidates import COMPOSED, known_candidates
from pfschemes.search.ranking import Finalist, Ranking
from pfschemes.search.results import Fit, Miss, SchemeWriter
from pfschemes.search.space import SearchSpace
from pfschemes.search.sweep import Sweep

_MOST_UNCONVINCING = 5
_MOST_MISSES = 20
_PARTLY = (
    "the nearest fit is beyond chance, but misses too many bets: they may be of several games "
    "or eras, or the site's formula may be near one that was tried"
)
_NO_BUST = (
    "no bet shows an instant bust, so whether the game has one, and how often, is a guess; "
    "a few hundred bets would settle it"
)


@dataclass(frozen=True)
class Identification:
    """What `identify` found."""

    bets: int
    searched: int
    # The schemes that fit beyond chance, best first. These bets cannot tell them apart.
    matches: Sequence[Fit]
    # If there are none: the best fits that chance explains, or that miss too many bets.
    unconvincing: Sequence[Fit]
    notes: Sequence[str]
    _file: Mapping[str, Any] | None = field(repr=False)

    def __bool__(self) -> bool:
        return bool(self.matches)

    def as_yaml(self) -> str:
        """The best match as a scheme file. Its vectors show the revealed server seeds."""
        if self._file is None:
            raise InputError("no scheme was identified, so there is none to write")
        return write_yaml(self._file)

    def as_dict(self) -> dict[str, Any]:
        return {
            "bets": self.bets,
            "searched": self.searched,
            "matches": [fit.as_dict() for fit in self.matches],
            "unconvincing": [fit.as_dict() for fit in self.unconvincing],
            "notes": list(self.notes),
        }


def identify(
    *sources: HistoryLike,
    seeds: FileLike | Sequence[FileLike] = (),
    scheme: str | Scheme | None = None,
    server_seed: str | None = None,
    client_seed: str | None = None,
    commitment: str | None = None,
    params: Mapping[str, Any] | None = None,
    columns: Mapping[str, str] | None = None,
    decimal_mark: str | None = None,
    use_catalogue: bool = True,
    catalogue: Catalogue | None = None,
    progress: Progress = no_progress,
) -> Identification:
    """Work out which scheme gave the results of one game, from bets with revealed seeds.

    The sources and the values for rows that lack them are as for `verify`. The catalogue is tried
    first, unless `use_catalogue` is false; then schemes are composed from the search space.
    """
    catalogue = catalogue or default_catalogue()
    files = [seeds] if isinstance(seeds, str) or not isinstance(seeds, Sequence) else seeds
    options = ReadOptions(
        *(scheme, server_seed, client_seed, commitment),
        *(params or {}, files, columns or {}, decimal_mark),
    )
    history = read_history(
        sources, options, catalogue=catalogue, needs_scheme=False, progress=progress
    )
    space = SearchSpace(catalogue.registry)
    rules = CommitmentRules(space, catalogue)
    bets, left_out = usable_bets(history, options, rules)
    identifier = _Identifier(bets, catalogue, progress)
    identifier.notes += [*history.notes, *space.faults]
    identifier.notes += [f"left out {counted(n, 'row')}: {why}" for why, n in left_out.items()][:10]
    if use_catalogue:
        identifier.try_catalogue()
    identifier.search(space)
    return identifier.result(SchemeWriter(bets, rules))


class _Identifier:
    def __init__(self, bets: UsableBets, catalogue: Catalogue, progress: Progress) -> None:
        self.bets, self.catalogue, self.progress = bets, catalogue, progress
        self.ranking = Ranking(bets, catalogue, progress)
        self.searched = 0
        self.notes: list[str] = []

    def try_catalogue(self) -> None:
        schemes, problems = self.catalogue.load()
        self.notes += [f"left out of the catalogue: {problem}" for problem in problems[:3]]
        every = {**{scheme.id: scheme for scheme in schemes}, **self.bets.history.schemes}
        candidates, self.searched = known_candidates([*every.values()], self.bets, self.progress)
        self.ranking.enter(candidates)

    def search(self, space: SearchSpace) -> None:
        sweep = Sweep(self.bets, space, self.catalogue, self.progress)
        # Once the catalogue explains every bet, the search is only for rivals.
        finalists = self.ranking.finalists
        settled = any(finalist.convinces and finalist.matched.all() for finalist in finalists)
        for candidates in sweep.candidates(briefly=settled):
            # A fit beyond chance has the right digest, and the sweep has tried all forms on it.
            if self.ranking.enter(candidates):
                break
        self.searched += sweep.searched
        self.notes += sweep.runner.faults.values()
        if not any(finalist.is_beyond_chance for finalist in self.ranking.finalists):
            self.notes += sweep.limits()
        elif not any(finalist.convinces for finalist in self.ranking.finalists):
            self.notes.append(_PARTLY)
        elif not settled and self._shows_no_bust():
            self.notes.append(_NO_BUST)

    def _shows_no_bust(self) -> bool:
        best = self.ranking.finalists[0].candidate
        return best.is_multiplier and bool((self.bets.numbers > 1).all())

    def result(self, writer: SchemeWriter) -> Identification:
        finalists = self.ranking.finalists
        convincing = [finalist for finalist in finalists if finalist.convinces]
        if not convincing:
            notable = [finalist for finalist in finalists if finalist.is_notable]
            weak = [self._fit(finalist, writer) for finalist in notable[:_MOST_UNCONVINCING]]
            return Identification(len(self.bets), self.searched, [], weak, self.notes, None)
        fits = [self._fit(finalist, writer) for finalist in convincing]
        best = convincing[0]
        file = writer.file(best, fits[0].scheme)
        self.notes += _commitment_notes(len(writer.committed(best, fits[0].scheme)), writer)
        return Identification(len(self.bets), self.searched, fits, [], self.notes, file)

    def _fit(self, finalist: Finalist, writer: SchemeWriter) -> Fit:
        keys, source = writer.calculation(finalist), finalist.candidate.source
        missed = self.bets.take(np.flatnonzero(~finalist.matched)[:_MOST_MISSES]).history
        return Fit(
            self.catalogue.define(COMPOSED, keys, validate=False),
            source.id if isinstance(source, Scheme) else None,
            finalist.candidate.params,
            keys,
            int(finalist.matched.sum()),
            len(self.bets),
            finalist.chance,
            finalist.differs,
            list(map(Miss, missed.files.tolist(), missed.lines.tolist())),
        )


def _commitment_notes(confirmed: int, writer: SchemeWriter) -> Iterator[str]:
    if writer.pairs and not confirmed:
        yield "no rule that was tried gives the commitments, so they are not confirmed"
    elif confirmed < len(writer.pairs):
        yield (
            f"the commitment rule holds for only {confirmed:,} of {len(writer.pairs):,} "
            "server seeds; verify will show which"
        )
