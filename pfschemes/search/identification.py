"""`identify`: which scheme gave these results?"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from pfschemes._util.jobs import Progress, no_progress
from pfschemes._util.text import counted
from pfschemes.errors import InputError
from pfschemes.histories.history import FileLike, HistoryLike, ReadOptions
from pfschemes.histories.reading import read_history
from pfschemes.schemes.catalogue import Catalogue, default_catalogue
from pfschemes.schemes.scheme import Scheme
from pfschemes.schemes.yamlfile import write_yaml
from pfschemes.search.bets import CommitmentRules, UsableBets, usable_bets
from pfschemes.search.candidates import known_candidates
from pfschemes.search.ranking import Ranking
from pfschemes.search.results import Fit, SchemeWriter
from pfschemes.search.space import SearchSpace
from pfschemes.search.sweep import Sweep

_MOST_UNCONVINCING = 5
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
    notes = [*history.notes, *space.faults]
    notes += [f"left out {counted(n, 'row')}: {why}" for why, n in left_out.items()][:10]
    ranking, searched = Ranking(bets, progress), 0
    if use_catalogue:
        schemes, problems = catalogue.load()
        notes += [f"left out of the catalogue: {problem}" for problem in problems[:3]]
        every = {**{known.id: known for known in schemes}, **bets.history.schemes}
        candidates, searched = known_candidates([*every.values()], bets, progress)
        ranking.enter(candidates)
    sweep = Sweep(bets, space, catalogue, progress)
    notes += _search(sweep, ranking, bets)
    writer = SchemeWriter(bets, rules, catalogue)
    searched += sweep.searched
    convincing = [finalist for finalist in ranking.finalists if finalist.convinces]
    if not convincing:
        notable = [finalist for finalist in ranking.finalists if finalist.is_notable]
        weak = list(map(writer.fit, notable[:_MOST_UNCONVINCING]))
        return Identification(len(bets), searched, [], weak, notes, None)
    fits = list(map(writer.fit, convincing))
    file = writer.file(fits[0], convincing[0].matched)
    notes += writer.commitment_notes(fits[0])
    return Identification(len(bets), searched, fits, [], notes, file)


def _search(sweep: Sweep, ranking: Ranking, bets: UsableBets) -> list[str]:
    """Enter the sweep's candidates in the ranking. Gives the notes on how that went."""
    # Once the catalogue explains every bet, the search is only for rivals.
    settled = any(finalist.convinces and finalist.matched.all() for finalist in ranking.finalists)
    for candidates in sweep.candidates(briefly=settled):
        # A fit beyond chance has the right digest, and the sweep has tried all forms on it.
        if ranking.enter(candidates):
            break
    notes, finalists = list(sweep.runner.faults.values()), ranking.finalists
    if not any(finalist.is_beyond_chance for finalist in finalists):
        notes += sweep.limits()
    elif not any(finalist.convinces for finalist in finalists):
        notes.append(_PARTLY)
    elif not settled and finalists[0].candidate.is_multiplier and (bets.numbers > 1).all():
        notes.append(_NO_BUST)
    return notes
