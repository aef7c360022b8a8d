"""Joins revealed seeds to bets by hashing, and holds each seed to its commitment."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, TypeAlias

import numpy as np

from pfschemes._util.columns import Array, Coded
from pfschemes._util.row_errors import RowError
from pfschemes._util.text import counted, tidy_hex
from pfschemes.audit.findings import FindingGroup, first_rows, in_words
from pfschemes.audit.policy import COMMITMENT, rule_on
from pfschemes.audit.report import Counts
from pfschemes.doubts import Doubt, Reason, doubt
from pfschemes.errors import shown
from pfschemes.histories.history import History, ReadOptions, SeedPair
from pfschemes.schemes.scheme import Scheme, commitments_of

# What sites and people put where a seed is still secret, or show of one that they cut short.
_NO_SEED = re.compile(
    r"\W*(n/?a|nan|null|none|undefined|hidden|active|pending|unknown|redacted|secret)?\W*"
    r"|\D*(reveal|rotat|availab|disclos)\D*|(?=\D* )\D*(hidden|active|in use)\D*"
    r"|\*.*|.*(\.\.\.|\u2026).*",
    re.IGNORECASE,
)
_NO_HASH = re.compile(r"\W*(n/?a|null|none)?\W*")
_HEX = re.compile(r"[0-9a-f]+")


MATCHED, MISMATCHED, HIDDEN, UNCOMMITTED = "matched", "mismatched", "hidden", "uncommitted"
State: TypeAlias = str | Doubt


@dataclass
class Seeds:
    """The history with each bet's seed filled in, or emptied if it is not revealed."""

    history: History
    counts: Counts = field(default_factory=Counts)
    groups: list[FindingGroup] = field(default_factory=list)
    # For each scheme, a row of each seed that contradicts its commitment.
    broken: list[tuple[Scheme, Array]] = field(default_factory=list)


def hashed(
    history: History, scheme: Scheme, seeds: Sequence[str], row: int
) -> list[str | RowError | None]:
    """The commitment of each seed with the parameters of `row`, or why it has none."""
    if scheme.committer is None:
        return [None] * len(seeds)
    params = {name: text for name, text in history.terms[row] if name in scheme.committer.uses}
    return list(map(commitments_of(scheme, seeds, params).get, seeds))


def join_seeds(history: History, rows: Array, given: ReadOptions) -> Seeds:
    """`rows` are the ones that can be read, and have a known scheme."""
    pairs = list(history.pairs.values)
    first = first_rows(history.pairs.codes, rows, len(pairs)).tolist()
    pool = [
        *history.revealed,
        *filter(None, [given.server_seed]),
        *(pair.server_seed for pair in pairs),
    ]
    states: dict[int, State] = {}
    for scheme, codes in _by_rule(history, first).items():
        joined = _Joiner(history, scheme[0], first[codes[0]], given).join(
            [pairs[code] for code in codes], pool
        )
        for code, (pair, state) in zip(codes, joined, strict=True):
            pairs[code], states[code] = pair, state
    result = Seeds(replace(history, pairs=Coded(pairs, history.pairs.codes)))
    _report(result, states, first, rows)
    wanted = _tidy(given.commitment or "")
    if wanted and states and all(wanted != pair.commitment for pair in pairs):
        message = (
            "The commitment that was given is that of none of these bets. If you saved it before "
            "making them, the history shows another seed than the one you were promised."
        )
        kind = rule_on(COMMITMENT, [doubt(Reason.COMMITMENT_TYPED)]).kind
        result.groups.append(FindingGroup.single(kind, None, message, rows, bets=0))
    return result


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


class _Joiner:
    """Joins the seeds of one scheme."""

    def __init__(self, history: History, scheme: Scheme, row: int, given: ReadOptions) -> None:
        self.history, self.scheme, self.row = history, scheme, row
        self.given_seed = given.server_seed or ""
        self.given_hash = (given.commitment or "").strip().lower()
        self.hashes: dict[str, str | RowError | None] = {}

    def join(self, pairs: list[SeedPair], pool: list[str]) -> list[tuple[SeedPair, State]]:
        if self.scheme.chain:
            # Only the rounds that lack their hash come here.
            seed = self.given_seed.lower()
            state = MATCHED if seed else HIDDEN
            return [(pair._replace(server_seed=seed), state) for pair in pairs]
        self._hash([self.given_seed, *(pair.server_seed for pair in pairs)])
        pairs = self._with_given(pairs)
        unproved = [pair for pair in pairs if self.hashes[pair.server_seed] != pair.commitment]
        if not unproved:
            return [(pair, MATCHED) for pair in pairs]
        if odd := [pair for pair in unproved if pair.commitment]:
            # White space around a listed seed is no part of it if the hash says so.
            self._hash([*pool, *(seed.strip() for seed in self.history.revealed)])
        promises = list({pair.commitment for pair in odd if pair.server_seed})
        hashes = hashed(self.history, self.scheme, promises, self.row)
        self.hash_of_commitment = dict(zip(promises, hashes, strict=True))
        self.seed_of = {commitment: seed for seed, commitment in self.hashes.items() if commitment}
        self.promised = {pair.commitment for pair in pairs}
        return list(map(self._joined, pairs))

    def _hash(self, seeds: list[str]) -> None:
        fresh = [seed for seed in dict.fromkeys(seeds) if seed and seed not in self.hashes]
        hashes = hashed(self.history, self.scheme, fresh, self.row)
        self.hashes.update(zip(fresh, hashes, strict=True))
        self.hashes[""] = None

    def _with_given(self, pairs: list[SeedPair]) -> list[SeedPair]:
        """One seed or commitment that was given must not be held against the bets of several."""
        pairs = [
            pair if len(pair.commitment) == 64 else pair._replace(commitment=_tidy(pair.commitment))
            for pair in pairs
        ]
        everywhere = self.history.pairs.values
        if self.given_hash:
            alone = len({pair.server_seed for pair in everywhere} - {""}) <= 1
            pairs = [
                pair._replace(commitment=_tidy(self.given_hash))
                if not pair.commitment
                and (alone or self.hashes[pair.server_seed] == self.given_hash)
                else pair
                for pair in pairs
            ]
        if self.given_seed:
            alone = len({pair.commitment for pair in everywhere} - {""}) <= 1
            pairs = [
                pair._replace(server_seed=self.given_seed)
                if not pair.server_seed and (alone or not pair.commitment)
                else pair
                for pair in pairs
            ]
        return pairs

    def _joined(self, pair: SeedPair) -> tuple[SeedPair, State]:
        seed, commitment = pair.server_seed, pair.commitment
        computed = self.hashes[seed]
        if commitment and computed == commitment:
            return pair, MATCHED
        if commitment in self.seed_of:
            return pair._replace(server_seed=self.seed_of[commitment]), MATCHED
        if _NO_SEED.fullmatch(seed) or _tidy(seed) in self.promised - {""}:
            return pair._replace(server_seed=""), HIDDEN
        if self.hash_of_commitment.get(commitment) == seed.strip().lower():
            return pair._replace(server_seed=""), doubt(Reason.SEED_AND_HASH_SWAPPED)
        if not commitment and isinstance(computed, str) and computed in self.promised:
            # Another row states the commitment of the same seed.
            return pair._replace(commitment=computed), MATCHED
        if not commitment or computed is None:
            return pair, UNCOMMITTED
        if isinstance(computed, RowError):
            return pair, doubt(Reason.COMMITMENT_NOT_COMPUTED, computed.message)
        if len(commitment) != len(computed) or (
            _HEX.fullmatch(computed) and not _HEX.fullmatch(commitment)
        ):
            return (
                pair,
                doubt(Reason.COMMITMENT_MALFORMED, len(computed)),
            )
        return pair, MISMATCHED


def _tidy(commitment: str) -> str:
    return "" if _NO_HASH.fullmatch(commitment.lower()) else tidy_hex(commitment)


def _report(result: Seeds, states: dict[int, State], first: list[int], rows: Array) -> None:
    history = result.history
    pairs = history.pairs.values
    bets = np.bincount(history.pairs.codes[rows], minlength=len(pairs)).tolist()
    seen: dict[tuple[str, str], State] = {}
    found: dict[tuple[str, State], dict[tuple[str, str], list[int]]] = {}
    for code, state in states.items():
        pair = pairs[code]
        seed = (pair.server_seed, pair.commitment)
        if not history.schemes[pair.scheme].chain and seen.get(seed, MATCHED) == MATCHED:
            seen[seed] = state
        if state != MATCHED:
            entry = found.setdefault((pair.scheme, state), {}).setdefault(seed, [first[code], 0])
            entry[1] += bets[code]
    matched, mismatched = (list(seen.values()).count(state) for state in (MATCHED, MISMATCHED))
    result.counts = Counts(matched, mismatched, len(seen) - matched - mismatched)
    for (name, state), seeds in found.items():
        scheme, bets_at = history.schemes[name], {entry[0]: entry[1] for entry in seeds.values()}
        if state == MISMATCHED:
            result.broken.append((scheme, np.array(list(bets_at))))
        else:
            result.groups.append(_unproved(history, scheme, state, bets_at))


def _unproved(
    history: History, scheme: Scheme, state: State, bets_at: dict[int, int]
) -> FindingGroup:
    rows, bets = np.array(list(bets_at)), sum(bets_at.values())
    extent = f"{counted(bets, 'bet')} on {counted(len(rows), 'seed')}"
    if state == UNCOMMITTED:
        lack = "no commitment is given" if scheme.committer else "the site shows no commitment"
        message = f"{extent}: {lack}, so nothing shows that the seed was fixed before the bets."
        return FindingGroup.single("no-commitment", scheme.id, message, rows, bets=bets)
    if isinstance(state, Doubt):
        kind, advice = rule_on(COMMITMENT, [state]).kind, in_words(state)
    else:
        kind = "seed-not-revealed"
        advice = (
            "the server seed is not revealed. If it is still active, rotate it, then run this again"
        )
        if scheme.chain:
            advice = "the game's hash is missing"
        elif history.revealed:
            advice += "; none of the seeds that were given hashes to its commitment"
        else:
            advice += " with the revealed seed (--seeds FILE)"

    def describe(row: int) -> dict[str, Any]:
        commitment = history.pairs[row].commitment
        which = f" under the commitment {shown(commitment, 16)}" if commitment else ""
        message = f"{counted(bets_at[row], 'bet')}{which}: {advice}."
        return {"message": message, "bets": bets_at[row], "commitment": commitment or None}

    return FindingGroup.each(kind, scheme.id, f"{extent}: {advice}.", rows, describe)
