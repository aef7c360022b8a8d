"""Joins revealed seeds to bets by hashing, and holds each seed to its commitment."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from pfschemes.checks.findings import FindingGroup, each_row, first_rows
from pfschemes.checks.report import Counts
from pfschemes.columns import Array, Coded
from pfschemes.errors import InputError, shown
from pfschemes.histories.given import Given
from pfschemes.histories.history import History, Setup
from pfschemes.numerals import counted
from pfschemes.schemes.batch import Batch
from pfschemes.schemes.scheme import Scheme
from pfschemes.troubles import Trouble

# What sites and people put where a seed is still secret, or show of one that they cut short.
_NO_SEED = re.compile(
    r"\W*(n/?a|nan|null|none|undefined|hidden|active|pending|unknown|redacted|secret)?\W*"
    r"|\D*(reveal|rotat|availab|disclos)\D*|(?=\D* )\D*(hidden|active|in use)\D*"
    r"|\*.*|.*(\.\.\.|\u2026).*",
    re.IGNORECASE,
)
_NO_HASH = re.compile(r"\W*(n/?a|null|none)?\W*")
_HEX = re.compile(r"[0-9a-f]+")

_SWAPPED = (
    "the commitment hashes to the server seed, so the two have changed places; change them back, "
    "or name their columns with --column"
)

MATCHED, MISMATCHED, HIDDEN, UNCOMMITTED = "matched", "mismatched", "hidden", "uncommitted"


@dataclass
class Seeds:
    """The history with each bet's seed filled in, or emptied if it is not revealed."""

    history: History
    counts: Counts = field(default_factory=Counts)
    groups: list[FindingGroup] = field(default_factory=list)
    # For each scheme, a row of each seed that contradicts its commitment.
    broken: list[tuple[Scheme, Array]] = field(default_factory=list)


def commitments_of(
    history: History, scheme: Scheme, seeds: Sequence[str], row: int
) -> list[str | Trouble | None]:
    """The commitment of each seed with the parameters of `row`, or why it has none."""
    if not seeds or scheme.committer is None:
        return [None] * len(seeds)
    params = {name: text for name, text in history.terms[row] if name in scheme.committer.names}
    batch = Batch(len(seeds), Coded(seeds, np.arange(len(seeds))), params=params)
    try:
        hashes, troubles = scheme.commitments(batch)
    except InputError as error:
        return [Trouble(InputError, str(error))] * len(seeds)
    found: list[str | Trouble | None] = list(hashes)
    for trouble, places in troubles.items():
        for place in places.tolist():
            found[place] = trouble
    return found


def join_seeds(history: History, rows: Array, given: Given) -> Seeds:
    """`rows` are the ones that can be read, and have a known scheme."""
    setups = list(history.setups.values)
    first = first_rows(history.setups.codes, rows, len(setups)).tolist()
    pool = [
        *history.revealed,
        *filter(None, [given.server_seed]),
        *(it.server_seed for it in setups),
    ]
    states: dict[int, str] = {}
    for scheme, codes in _by_rule(history, first).items():
        joined = _Joiner(history, scheme[0], first[codes[0]], given).join(
            [setups[it] for it in codes], pool
        )
        for code, (setup, state) in zip(codes, joined, strict=True):
            setups[code], states[code] = setup, state
    result = Seeds(replace(history, setups=Coded(setups, history.setups.codes)))
    _report(result, states, first, rows)
    wanted = _tidy((given.commitment or "").strip().lower())
    if wanted and states and all(wanted != it.commitment for it in setups):
        message = (
            "The commitment that was given is that of none of these bets. If you saved it before "
            "making them, the history shows another seed than the one you were promised."
        )
        result.groups.append(FindingGroup.single("inconclusive", None, message, rows, bets=0))
    return result


def _by_rule(history: History, first: list[int]) -> dict[tuple[Scheme, Any], list[int]]:
    """The setups in use, by their scheme and any parameters that its commitment takes."""
    found: dict[tuple[Scheme, Any], list[int]] = {}
    salted = {
        name: scheme.committer.names & scheme.params.keys() if scheme.committer else None
        for name, scheme in history.schemes.items()
    }
    for code, (setup, row) in enumerate(zip(history.setups.values, first, strict=True)):
        # A chain game's hash is all that it needs, and is no commitment's seed.
        if row >= 0 and not (setup.server_seed and history.schemes[setup.scheme].chain):
            names = salted[setup.scheme]
            salts = tuple(it for it in history.terms[row] if it[0] in names) if names else ()
            found.setdefault((history.schemes[setup.scheme], salts), []).append(code)
    return found


class _Joiner:
    """Joins the seeds of one scheme. A state is one of the four above, or a reason for doubt."""

    def __init__(self, history: History, scheme: Scheme, row: int, given: Given) -> None:
        self.history, self.scheme, self.row = history, scheme, row
        self.given_seed = given.server_seed or ""
        self.given_hash = (given.commitment or "").strip().lower()
        self.hashes: dict[str, str | Trouble | None] = {}

    def join(self, setups: list[Setup], pool: list[str]) -> list[tuple[Setup, str]]:
        if self.scheme.chain:
            filled = [
                it._replace(server_seed=self.given_seed.lower()) if not it.server_seed else it
                for it in setups
            ]
            return [(it, MATCHED if it.server_seed else HIDDEN) for it in filled]
        self._hash([self.given_seed, *(setup.server_seed for setup in setups)])
        setups = self._with_given(setups)
        unproved = [it for it in setups if self.hashes[it.server_seed] != it.commitment]
        if not unproved:
            return [(it, MATCHED) for it in setups]
        if odd := [it for it in unproved if it.commitment]:
            # White space around a listed seed is no part of it if the hash says so.
            self._hash([*pool, *(seed.strip() for seed in self.history.revealed)])
        promises = list({it.commitment for it in odd if it.server_seed})
        hashes = commitments_of(self.history, self.scheme, promises, self.row)
        self.hash_of_commitment = dict(zip(promises, hashes, strict=True))
        self.seed_of = {commitment: seed for seed, commitment in self.hashes.items() if commitment}
        self.promised = {setup.commitment for setup in setups}
        return list(map(self._joined, setups))

    def _hash(self, seeds: list[str]) -> None:
        fresh = [seed for seed in dict.fromkeys(seeds) if seed and seed not in self.hashes]
        hashes = commitments_of(self.history, self.scheme, fresh, self.row)
        self.hashes.update(zip(fresh, hashes, strict=True))
        self.hashes[""] = None

    def _with_given(self, setups: list[Setup]) -> list[Setup]:
        """One seed or commitment that was given must not be held against the bets of several."""
        setups = [
            it if len(it.commitment) == 64 else it._replace(commitment=_tidy(it.commitment))
            for it in setups
        ]
        everywhere = self.history.setups.values
        if self.given_hash:
            alone = len({it.server_seed for it in everywhere} - {""}) <= 1
            setups = [
                it._replace(commitment=_tidy(self.given_hash))
                if not it.commitment and (alone or self.hashes[it.server_seed] == self.given_hash)
                else it
                for it in setups
            ]
        if self.given_seed:
            alone = len({it.commitment for it in everywhere} - {""}) <= 1
            setups = [
                it._replace(server_seed=self.given_seed)
                if not it.server_seed and (alone or not it.commitment)
                else it
                for it in setups
            ]
        return setups

    def _joined(self, setup: Setup) -> tuple[Setup, str]:
        seed, commitment = setup.server_seed, setup.commitment
        computed = self.hashes[seed]
        if commitment and computed == commitment:
            return setup, MATCHED
        if commitment in self.seed_of:
            return setup._replace(server_seed=self.seed_of[commitment]), MATCHED
        if _NO_SEED.fullmatch(seed) or _tidy(seed.strip().lower()) in self.promised - {""}:
            return setup._replace(server_seed=""), HIDDEN
        if self.hash_of_commitment.get(commitment) == seed.strip().lower():
            return setup._replace(server_seed=""), _SWAPPED
        if not commitment:
            # Another row may state the commitment of the same seed.
            if isinstance(computed, str) and computed in self.promised:
                return setup._replace(commitment=computed), MATCHED
            return setup, UNCOMMITTED
        if computed is None:
            return setup, UNCOMMITTED
        if isinstance(computed, Trouble):
            return setup, f"the commitment could not be computed: {computed.message}"
        if len(commitment) != len(computed) or (
            _HEX.fullmatch(computed) and not _HEX.fullmatch(commitment)
        ):
            return (
                setup,
                f"the commitment is not a hash of {len(computed)} hex digits; is it cut short?",
            )
        return setup, MISMATCHED


def _tidy(commitment: str) -> str:
    return "" if _NO_HASH.fullmatch(commitment) else commitment.removeprefix("0x")


def _report(result: Seeds, states: dict[int, str], first: list[int], rows: Array) -> None:
    history = result.history
    setups = history.setups.values
    bets = np.bincount(history.setups.codes[rows], minlength=len(setups)).tolist()
    seen: dict[tuple[str, str], str] = {}
    found: dict[tuple[str, str], dict[tuple[str, str], list[int]]] = {}
    for code, state in states.items():
        setup = setups[code]
        seed = (setup.server_seed, setup.commitment)
        if not history.schemes[setup.scheme].chain and seen.get(seed, MATCHED) == MATCHED:
            seen[seed] = state
        if state != MATCHED:
            entry = found.setdefault((setup.scheme, state), {}).setdefault(seed, [first[code], 0])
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
    history: History, scheme: Scheme, state: str, bets_at: dict[int, int]
) -> FindingGroup:
    rows, bets = np.array(list(bets_at)), sum(bets_at.values())
    extent = f"{counted(bets, 'bet')} on {counted(len(rows), 'seed')}"
    if state == UNCOMMITTED:
        lack = "no commitment is given" if scheme.committer else "the site shows no commitment"
        message = f"{extent}: {lack}, so nothing shows that the seed was fixed before the bets."
        return FindingGroup.single("no-commitment", scheme.id, message, rows, bets=bets)
    kind, advice = "inconclusive", state
    if state == HIDDEN:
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
        commitment = history.setups[row].commitment
        which = f" under the commitment {shown(commitment, 16)}" if commitment else ""
        message = f"{counted(bets_at[row], 'bet')}{which}: {advice}."
        return {"message": message, "bets": bets_at[row], "commitment": commitment or None}

    return FindingGroup(kind, scheme.id, f"{extent}: {advice}.", rows, each_row(rows, describe))
