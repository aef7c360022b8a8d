"""Holds each seed to its commitment, and each announced hash to the seed that came next."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

import numpy as np

from pfschemes._util.columns import Array, Coded, groups
from pfschemes._util.row_errors import RowError
from pfschemes._util.text import counted
from pfschemes.audit.corrections import Call, Fix
from pfschemes.audit.findings import FindingGroup, diagnosis_fields, first_rows
from pfschemes.audit.policy import COMMITMENT, Ruling, rule_on
from pfschemes.audit.report import Counts
from pfschemes.audit.seeds import JoinedSeeds, State
from pfschemes.audit.wording import ending
from pfschemes.doubts import Doubt, Reason, doubt
from pfschemes.errors import shown
from pfschemes.histories.history import History
from pfschemes.schemes.catalogue import Catalogue
from pfschemes.schemes.scheme import Scheme, commitments_of

_HEX = re.compile(r"[0-9a-f]+")
# Two hashes of different seeds agree in about one digit of sixteen.
_MOST_MISTYPED = 8
_FIXES = [Fix("commitment", "hex"), Fix("commitment", "text"), Fix("seeds", "swap")]

# A server seed and its commitment, which several seed pairs may share.
_Seed = tuple[str, str]


class Commitments:
    """The findings about the seeds that were joined. `rows` are the bets that can be checked."""

    def __init__(self, joined: JoinedSeeds, rows: Array, call: Call, catalogue: Catalogue) -> None:
        self._joined, self._history = joined, joined.history
        self._call, self._catalogue = call, catalogue
        self._pairs = self._history.pairs.values
        self._bets = np.bincount(
            self._history.pairs.codes[rows], minlength=len(self._pairs)
        ).tolist()

    def counts(self) -> Counts:
        states: dict[_Seed, State] = {}
        for code, state in self._joined.states.items():
            if not self._history.schemes[self._pairs[code].scheme].chain:
                states[self._seed(code)] = state
        tally = Counter(states.values())
        matched, mismatched = tally[State.HOLDS], tally[State.DIFFERS]
        return Counts(matched, mismatched, len(states) - matched - mismatched)

    def notes(self) -> list[str]:
        if not (repaired := sorted(self._joined.repaired)):
            return []
        row, seeds = self._joined.first_row[repaired[0]], len(set(map(self._seed, repaired)))
        return [
            f"{counted(seeds, 'server seed')} had a slip in copying, such as a space or a wrong "
            f"character, first at {self._history.files[row]}:{self._history.lines[row]}. "
            "The commitment shows what the seed was, and that is what was checked."
        ]

    def findings(self) -> Iterator[FindingGroup]:
        by_cause: dict[tuple[str, State], dict[_Seed, list[int]]] = {}
        for code, state in self._joined.states.items():
            if state is not State.HOLDS:
                seeds = by_cause.setdefault((self._pairs[code].scheme, state), {})
                seeds.setdefault(self._seed(code), []).append(code)
        for (name, state), seeds in by_cause.items():
            scheme, codes = self._history.schemes[name], list(seeds.values())
            if state is State.DIFFERS:
                yield from self._differences(scheme, codes)
            else:
                yield self._unproved(scheme, state, codes)

    def _seed(self, code: int) -> _Seed:
        difference, pair = self._joined.differences.get(code), self._pairs[code]
        return difference.seed if difference else pair.server_seed, pair.commitment

    def _unproved(self, scheme: Scheme, state: State, seeds: list[list[int]]) -> FindingGroup:
        history, first = self._history, self._joined.first_row
        bets_at = {first[codes[0]]: sum(self._bets[code] for code in codes) for codes in seeds}
        rows, bets = np.array(list(bets_at)), sum(bets_at.values())
        extent = f"{counted(bets, 'bet')} on {counted(len(rows), 'seed')}"
        if state is State.UNCOMMITTED:
            lack = "no commitment is given" if scheme.committer else "the site shows no commitment"
            message = f"{extent}: {lack}, so nothing shows that the seed was fixed before the bets."
            return FindingGroup.single("no-commitment", scheme.id, message, rows, bets=bets)
        advice = self._advice(scheme, seeds[0][0])

        def describe(row: int) -> dict[str, Any]:
            commitment = history.pairs[row].commitment
            which = f" under the commitment {shown(commitment, 16)}" if commitment else ""
            message = f"{counted(bets_at[row], 'bet')}{which}: {advice}."
            return {"message": message, "bets": bets_at[row], "commitment": commitment or None}

        return FindingGroup.each(
            "seed-not-revealed", scheme.id, f"{extent}: {advice}.", rows, describe
        )

    def _advice(self, scheme: Scheme, code: int) -> str:
        if scheme.chain:
            return "the game's hash is missing"
        if code in self._joined.typed_in_vain:
            return (
                "the seed that was entered fits neither the commitment nor the results. It may "
                "belong to another seed pair, so look again for the one that was revealed for these"
            )
        advice = (
            "the server seed is not revealed. If it is still active, rotate it, then run this again"
        )
        if self._history.revealed:
            return f"{advice}; none of the seeds that were given hashes to its commitment"
        return f"{advice} with the revealed seed (--seeds FILE)"

    def _differences(self, scheme: Scheme, seeds: list[list[int]]) -> Iterator[FindingGroup]:
        codes = [own[0] for own in seeds]
        shared, fixes = self._shared_doubts(scheme, codes), self._fixes(scheme, codes)
        any_holds = bool(self._joined.committed)
        causes = []
        for code, fix in zip(codes, fixes, strict=True):
            difference, pair = self._joined.differences[code], self._pairs[code]
            # A column in which some commitment holds is the commitments', whatever its name.
            guessed = {Reason.COMMITMENT_COLUMN_GUESSED} if any_holds else set()
            read = (found for found in pair.doubts if found.reason not in guessed)
            doubts = [*difference.doubts, _misshapen(pair.commitment, difference.computed), *read]
            doubts += [*shared, doubt(Reason.SLIP_FITS) if fix else None]
            causes.append((rule_on(COMMITMENT, doubts, others_match=difference.was_used), fix))
        coded = Coded.of(causes)
        for cause, places in groups(coded.codes):
            yield self._group(scheme, [seeds[place] for place in places], *coded.values[cause])

    def _shared_doubts(self, scheme: Scheme, codes: list[int]) -> list[Doubt]:
        doubts = []
        if scheme.commitment_doubt:
            doubts.append(doubt(Reason.SCHEME_SAYS, scheme.commitment_doubt))
        promised = {pair.commitment for pair in self._pairs}
        elsewhere = sum(self._joined.differences[code].computed in promised for code in codes)
        if 2 * elsewhere >= len(codes) > 1:
            doubts.append(doubt(Reason.COMMITMENTS_SHIFTED))
        return doubts

    def _fixes(self, scheme: Scheme, codes: list[int]) -> list[Fix | None]:
        """For each seed, another reading of the record under which its commitment holds."""
        rows = np.array([self._joined.first_row[code] for code in codes])
        part, fixes = self._history.take(rows), list[Fix | None]([None] * len(codes))
        for fix in _FIXES:
            changed = fix.apply(part, np.ones(len(part), bool), self._catalogue)
            pairs = changed.pairs.tolist()
            salts = {name: text for name, text in part.terms[0] if name in scheme.params}
            seeds = (pair.server_seed for pair in pairs if pair.server_seed)
            hashes = commitments_of(changed.schemes[pairs[0].scheme], seeds, salts)
            for place, pair in enumerate(pairs):
                if (
                    hashes.get(pair.server_seed) == pair.commitment
                    and codes[place] not in self._joined.committed
                ):
                    fixes[place] = fixes[place] or fix
        return fixes

    def _group(
        self, scheme: Scheme, seeds: list[list[int]], ruling: Ruling, fix: Fix | None
    ) -> FindingGroup:
        history, lead, command, but = self._history, None, None, ending(ruling.doubt)
        if fix:
            lead = f"The commitment holds with {fix.meaning}."
            bets = np.flatnonzero(
                np.isin(history.pairs.codes, [code for own in seeds for code in own])
            )
            whole = (
                len(bets) == history.pairs.array(lambda pair: pair.scheme == scheme.id, bool).sum()
            )
            command = self._call.command(history, scheme, fix, bets, whole)
        diagnosis = diagnosis_fields(str(fix), lead, command) if fix else {}
        code_at = {self._joined.first_row[own[0]]: own[0] for own in seeds}

        def describe(row: int) -> dict[str, Any]:
            commitment, computed = (
                history.pairs[row].commitment,
                self._joined.differences[code_at[row]].computed,
            )
            if isinstance(computed, RowError):
                return {"message": f"the seed was not compared with its commitment{but}"}
            fact = f"the seed hashes to {computed}, not to its commitment {commitment}{but}"
            return {"message": fact, "commitment": commitment, "computed": computed, **diagnosis}

        summary = f"{counted(len(seeds), 'revealed seed')} did not hash to the commitment{but}"
        rows = np.array(list(code_at))
        return FindingGroup.each(ruling.kind, scheme.id, summary, rows, describe, lead, command)


def _misshapen(commitment: str, computed: str | RowError) -> Doubt | None:
    if isinstance(computed, RowError):
        return doubt(Reason.COMMITMENT_NOT_COMPUTED, computed.message)
    if len(commitment) != len(computed) or (
        _HEX.fullmatch(computed) and not _HEX.fullmatch(commitment)
    ):
        return doubt(Reason.COMMITMENT_MALFORMED, len(computed))
    if sum(map(str.__ne__, commitment, computed)) <= min(_MOST_MISTYPED, len(computed) // 8):
        return doubt(Reason.COMMITMENT_NEARLY_RIGHT)
    return None


def unkept_announcements(history: History, rows: Array) -> Iterator[FindingGroup]:
    """Seeds that announced the next one's hash, where play went on under another."""
    pairs = history.pairs.values
    if not any(pair.next_commitment for pair in pairs):
        return
    first = first_rows(history.pairs.codes, rows, len(pairs)).tolist()
    started = np.full(len(pairs), np.nan)
    np.fmin.at(started, history.pairs.codes[rows], history.times[rows])
    # For each account on each counter: its commitments, each with one of its pairs.
    scopes: dict[tuple[str, str], dict[str, int]] = {}
    for code in sorted(range(len(pairs)), key=lambda code: not pairs[code].next_commitment):
        if first[code] >= 0 and (pair := pairs[code]).commitment:
            scope = history.schemes[pair.scheme].nonces.counter, pair.account
            scopes.setdefault(scope, {}).setdefault(pair.commitment, code)
    unkept = []
    for seeds in scopes.values():
        announced = {pairs[code].next_commitment for code in seeds.values()}
        loose = [
            code
            for code in seeds.values()
            if (own := pairs[code].next_commitment) and own not in seeds
        ]
        latest = np.fmax.reduce(started[list(seeds.values())])
        if not np.isnan(latest):
            unkept += [code for code in loose if started[code] < latest]
        elif len(loose) > 1 or ("" not in announced and len(seeds.keys() - announced) > 1):
            # Only the last seed may announce one that has no bets, whichever way the rows run.
            unkept += loose[:-1] or loose
    ruling = rule_on(COMMITMENT, [doubt(Reason.NEXT_SEED_MAY_BE_UNUSED)])
    but = ending(ruling.doubt)
    fact = f"play went on under another hash than the one announced for the next seed{but}"
    for scheme, found in history.by_scheme(np.array(sorted(first[code] for code in unkept), int)):
        summary = f"After {counted(len(found), 'seed')}, {fact}"
        yield FindingGroup.each(ruling.kind, scheme.id, summary, found, fact)
