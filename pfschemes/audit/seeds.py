"""Joins revealed seeds to bets by hashing, and mends a seed where its commitment shows how."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from itertools import islice
from operator import attrgetter
from typing import Any

import numpy as np

from pfschemes._util.columns import Array, Coded
from pfschemes._util.row_errors import RowError
from pfschemes._util.text import tidy_hex, unpasted
from pfschemes.audit.findings import first_rows
from pfschemes.audit.proof import proved_by_matches
from pfschemes.audit.seed_repair import SeedForms, looks_random, one_character_off, tidied
from pfschemes.doubts import Doubt, Reason, doubt
from pfschemes.histories.history import History, ReadOptions, SeedPair
from pfschemes.schemes.scheme import Scheme, commitments_of

# Searching one seed for a wrong character takes some thousands of hashes.
_MOST_SEARCHED = 500
_MOST_LISTED_SEARCHED = 20
_SEEDS_FOR_A_SHAPE = 200
# A bet or two on a word for a seed may be someone trying a scheme out.
_FEWEST_ON_A_WORD = 3


class State(Enum):
    """How a seed pair's server seed stands to its commitment."""

    HOLDS = auto()
    DIFFERS = auto()
    HIDDEN = auto()
    UNCOMMITTED = auto()


@dataclass
class Difference:
    """A seed that does not hash to its commitment."""

    seed: str = field(repr=False)
    computed: str | RowError
    doubts: list[Doubt]
    # True if the bets match on it beyond chance, so that it is the seed that the site used.
    was_used: bool = False


@dataclass
class JoinedSeeds:
    """The history with each bet's seed filled in, or emptied if it is not revealed.

    The dicts go by a pair's code in `history.pairs`. A chain's rounds have no state.
    """

    history: History
    first_row: list[int]
    states: dict[int, State] = field(default_factory=dict)
    differences: dict[int, Difference] = field(default_factory=dict)
    # The pairs whose bets are checked on a seed that its commitment proves.
    committed: set[int] = field(default_factory=set)
    repaired: set[int] = field(default_factory=set)
    # The pairs for which a seed was entered that fits nothing.
    typed_in_vain: set[int] = field(default_factory=set)


def join_seeds(history: History, rows: Array, given: ReadOptions) -> JoinedSeeds:
    """`rows` are the ones that can be read, and have a known scheme."""
    pairs = list(history.pairs.values)
    first = first_rows(history.pairs.codes, rows, len(pairs)).tolist()
    # The joiners change `pairs` in place, and so this history with them.
    joined = JoinedSeeds(replace(history, pairs=Coded(pairs, history.pairs.codes)), first)
    for (scheme, salts), codes in _by_rule(history, first).items():
        if scheme.chain:
            _fill_in_rounds(joined, pairs, codes, tidy_hex(given.server_seed or ""))
        else:
            _Joiner(joined, pairs, scheme, dict(salts), rows).join(codes, given)
    return joined


def _by_rule(history: History, first: list[int]) -> dict[tuple[Scheme, Any], list[int]]:
    """The pairs in use, by their scheme and any parameters that its commitment takes."""
    found: dict[tuple[Scheme, Any], list[int]] = {}
    salted = {
        name: scheme.committer.uses & scheme.params.keys() if scheme.committer else None
        for name, scheme in history.schemes.items()
    }
    for code, (pair, row) in enumerate(zip(history.pairs.values, first, strict=True)):
        # A chain game's hash is all that it needs, and is no commitment's seed.
        if row >= 0 and not (pair.server_seed and history.schemes[pair.scheme].chain):
            names = salted[pair.scheme]
            salts = tuple(term for term in history.terms[row] if term[0] in names) if names else ()
            found.setdefault((history.schemes[pair.scheme], salts), []).append(code)
    return found


def _fill_in_rounds(
    joined: JoinedSeeds, pairs: list[SeedPair], codes: list[int], typed: str
) -> None:
    for code in codes:
        pairs[code] = pairs[code]._replace(server_seed=typed)
        if not typed:
            joined.states[code] = State.HIDDEN


class _Joiner:
    """Joins the seeds of one scheme, trying the cheap ways on all pairs before the dear ones."""

    def __init__(
        self,
        joined: JoinedSeeds,
        pairs: list[SeedPair],
        scheme: Scheme,
        salts: Mapping[str, Any],
        rows: Array,
    ) -> None:
        self._joined, self._pairs, self._scheme, self._salts = joined, pairs, scheme, salts
        self._history, self._rows = joined.history, rows
        self._hashes: dict[str, str | RowError] = {}
        self._seed_of: dict[str, str] = {}
        self._typed_seeds: set[int] = set()
        self._typed_commitments: set[int] = set()

    def join(self, codes: list[int], given: ReadOptions) -> None:
        pairs = self._pairs
        self._hash([given.server_seed or "", *(pairs[code].server_seed for code in codes)])
        self._fill_in(codes, given)
        holding = [
            code
            for code in codes
            if self._hashes.get(pairs[code].server_seed) == pairs[code].commitment
        ]
        self._joined.states.update(dict.fromkeys(holding, State.HOLDS))
        self._joined.committed.update(holding)
        if len(holding) == len(codes):
            return
        rest = [code for code in codes if code not in self._joined.committed]
        self._promised = {pair.commitment for pair in pairs} - {""}
        self._listed = [*self._history.revealed, *filter(None, [given.server_seed])]
        if self._promised:
            self._hash(pair.server_seed for pair in pairs)
            self._hash(form for seed in self._listed for form in [seed, *tidied(seed)])
            self._hash(form for code in rest for form in tidied(pairs[code].server_seed))
        self._index()
        self._bets = np.bincount(self._history.pairs.codes[self._rows], minlength=len(pairs))
        rest = [code for code in rest if not self._join_plainly(code)]
        used = self._proved_by_matches(rest)
        unsearched = self._search_for_slips([code for code in rest if code not in used])
        proved = (pairs[code].server_seed for code in codes if code in self._joined.committed)
        self._forms = SeedForms(self._scheme, islice(proved, _SEEDS_FOR_A_SHAPE))
        for code in rest:
            if code not in self._joined.states:
                self._conclude(code, code in used, code in unsearched)

    def _hash(self, seeds: Iterable[str]) -> None:
        fresh = (seed for seed in seeds if seed and seed not in self._hashes)
        self._hashes.update(self._hashed(fresh))

    def _hashed(self, seeds: Iterable[str]) -> dict[str, str | RowError]:
        return commitments_of(self._scheme, seeds, self._salts) if self._scheme.committer else {}

    def _index(self) -> None:
        hashed = self._hashes.items()
        self._seed_of = {found: seed for seed, found in hashed if isinstance(found, str)}

    def _fill_in(self, codes: list[int], given: ReadOptions) -> None:
        """One seed or commitment that was entered must not be held against the bets of several."""
        pairs, commitment = self._pairs, tidy_hex(given.commitment or "")
        if commitment:
            alone = len({pair.server_seed for pair in pairs} - {""}) <= 1
            for code in codes:
                fits = alone or self._hashes.get(pairs[code].server_seed) == commitment
                if fits and not pairs[code].commitment:
                    pairs[code] = pairs[code]._replace(commitment=commitment)
                    self._typed_commitments.add(code)
        if given.server_seed:
            alone = len({pair.commitment for pair in pairs} - {""}) <= 1
            for code in codes:
                if not pairs[code].server_seed and (alone or not pairs[code].commitment):
                    pairs[code] = pairs[code]._replace(server_seed=given.server_seed)
                    self._typed_seeds.add(code)

    def _set(self, code: int, state: State, **fields: Any) -> bool:
        self._pairs[code] = self._pairs[code]._replace(**fields)
        self._joined.states[code] = state
        if state is State.HOLDS:
            self._joined.committed.add(code)
        return True

    def _join_plainly(self, code: int) -> bool:
        """Join a pair if that takes no results and no search. True if it did."""
        seed, commitment = self._pairs[code].server_seed, self._pairs[code].commitment
        if not seed:
            known = self._seed_of.get(commitment)
            return bool(known) and self._set(code, State.HOLDS, server_seed=known)
        for form in (seed, *tidied(seed)):
            hashed = self._hashes.get(form)
            # A row with no commitment of its own may have its seed's on another row.
            if hashed == commitment or (not commitment and hashed in self._promised):
                if form != seed:
                    self._joined.repaired.add(code)
                return self._set(code, State.HOLDS, server_seed=form, commitment=hashed)
        if (pasted := tidy_hex(seed)) in self._promised:
            # The hash was pasted in place of the seed.
            known = self._seed_of.get(commitment or pasted, "")
            return self._set(code, State.HOLDS if known else State.HIDDEN, server_seed=known)
        return False

    def _proved_by_matches(self, codes: list[int]) -> set[int]:
        pairs = self._pairs
        # An uncommitted seed is tried by the check of results, unless it may be no seed at all.
        wanted = [
            code
            for code in codes
            if (seed := pairs[code].server_seed)
            and (pairs[code].commitment or not looks_random(seed))
        ]
        rows = self._rows[np.isin(self._history.pairs.codes[self._rows], wanted)]
        seeds = self._history.pairs.take(rows).compact().map(attrgetter("server_seed")).merged()
        proved = proved_by_matches(self._history, self._scheme, rows, seeds.codes)
        used = {seeds.values[code] for code in proved}
        return {code for code in wanted if pairs[code].server_seed in used}

    def _search_for_slips(self, codes: list[int]) -> set[int]:
        """Mend the seeds that are one character off. Gives the pairs that it did not get to."""
        pairs = self._pairs
        by_text: dict[str, list[int]] = {}
        for code in codes:
            if pairs[code].commitment and looks_random(unpasted(pairs[code].server_seed)):
                by_text.setdefault(pairs[code].server_seed, []).append(code)
        hidden = [code for code in codes if pairs[code].commitment and not pairs[code].server_seed]
        idle = (
            seed
            for seed in (self._listed if hidden else ())
            if looks_random(unpasted(seed))
            and self._hashes.get(seed) not in self._promised
            and tidy_hex(seed) not in self._promised
        )
        texts = list(by_text)
        for text in [*texts[:_MOST_SEARCHED], *islice(idle, _MOST_LISTED_SEARCHED)]:
            hashed = self._hashed(one_character_off(text)).items()
            mended = {found: seed for seed, found in hashed if found in self._promised}
            for code in [*by_text.get(text, ()), *hidden] if mended else ():
                if seed := mended.get(pairs[code].commitment):
                    self._joined.repaired.add(code)
                    self._set(code, State.HOLDS, server_seed=seed)
        return {code for text in texts[_MOST_SEARCHED:] for code in by_text[text]}

    def _conclude(self, code: int, was_used: bool, unsearched: bool) -> None:
        """Say how a pair stands that no seed could be joined to."""
        seed, commitment = self._pairs[code].server_seed, self._pairs[code].commitment
        is_typed, known = code in self._typed_seeds, self._seed_of.get(commitment)
        if not commitment or not self._scheme.committer:
            # With nothing to hash it to, only words such as "Not yet" are sure to be no seed.
            is_seed = (
                was_used
                or is_typed
                or any(map(str.isdigit, seed))
                or self._bets[code] < _FEWEST_ON_A_WORD
            )
            if seed and is_seed:
                self._set(code, State.UNCOMMITTED)
            else:
                self._set(code, State.HIDDEN, server_seed="")
        elif was_used or (seed and not is_typed and self._forms.fits(seed)):
            self._note_difference(code, was_used, unsearched)
        elif known:
            self._set(code, State.HOLDS, server_seed=known)
        elif seed and (
            self._are_swapped(code) or self._is_in_other_column(code) or self._is_refused(code)
        ):
            self._note_difference(code, was_used, unsearched)
        else:
            self._set(code, State.HIDDEN, server_seed="")
            if is_typed:
                self._joined.typed_in_vain.add(code)

    def _is_in_other_column(self, code: int) -> bool:
        pair = self._pairs[code]
        if pair.client_seed not in self._hashes:
            self._hash(own.client_seed for own in self._pairs)
        return self._hashes.get(pair.client_seed) == pair.commitment

    def _is_refused(self, code: int) -> bool:
        """True for something like a seed that the scheme's own rule does not take."""
        seed = self._pairs[code].server_seed
        return looks_random(seed) and isinstance(self._hashes[seed], RowError)

    def _are_swapped(self, code: int) -> bool:
        pair = self._pairs[code]
        if pair.commitment not in self._hashes:
            self._hash(self._promised)
        return self._hashes.get(pair.commitment) == tidy_hex(pair.server_seed)

    def _note_difference(self, code: int, was_used: bool, unsearched: bool) -> None:
        pair = self._pairs[code]
        found = Difference(pair.server_seed, self._hashes[pair.server_seed], [], was_used)
        self._joined.differences[code] = found
        self._set(code, State.DIFFERS)
        if self._are_swapped(code):
            found.doubts.append(doubt(Reason.SEED_AND_HASH_SWAPPED))
            self._pairs[code] = pair._replace(server_seed="")
        elif not was_used and (known := self._seed_of.get(pair.commitment)):
            found.doubts.append(doubt(Reason.ANOTHER_ROW_HAS_SEED))
            self._pairs[code] = pair._replace(server_seed=known)
            self._joined.committed.add(code)
        if code in self._typed_commitments and not was_used:
            found.doubts.append(doubt(Reason.COMMITMENT_TYPED))
        if unsearched:
            found.doubts.append(doubt(Reason.TOO_MANY_TO_REPAIR))
