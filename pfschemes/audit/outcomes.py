"""Findings for the results and the commitments that differ, each with its diagnosis."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import chain
from typing import Any

import numpy as np

from pfschemes._util.columns import Array, Coded, combine, groups
from pfschemes._util.jobs import Progress
from pfschemes._util.text import counted
from pfschemes.audit.commitments import hashed
from pfschemes.audit.corrections import Call, Fix
from pfschemes.audit.diagnosis import SEED_FIXES, Diagnosis, Diagnostician
from pfschemes.audit.findings import FindingGroup, ending, scheme_doubts
from pfschemes.audit.policy import COMMITMENT, OUTCOME, Ruling, rule_on
from pfschemes.audit.recompute import outcomes_of, recompute
from pfschemes.doubts import Doubt, Reason, doubt
from pfschemes.histories.history import History
from pfschemes.schemes.catalogue import Catalogue
from pfschemes.schemes.compare import Agreement, claim_items
from pfschemes.schemes.explain import show_outcome
from pfschemes.schemes.scheme import Scheme

_WHEN_NOTHING_MATCHES = (
    " When nothing matches, first make sure of the scheme, of the column of results, and that the "
    "server seed is the revealed one, whole, and not its hash."
)
_FEWEST_ROUNDED = 3
_RESTS_ON = {"operator": "the published calculator or example", "peer": "a third party's test"}
_COMMITMENT_FIXES = [*SEED_FIXES, Fix("commitment", "hex"), Fix("commitment", "text")]


@dataclass(frozen=True)
class Mismatches:
    history: History
    call: Call
    catalogue: Catalogue
    progress: Progress

    def of_outcomes(
        self,
        scheme: Scheme,
        rows: Array,
        stretch: Array,
        agreement: Array,
        doubts: Mapping[Doubt, Array],
    ) -> Iterator[FindingGroup]:
        """`rows` are the scheme's bets in order of play. `doubts` excuses some of them."""
        left = np.isin(agreement, [Agreement.DIFFERS, Agreement.DOUBTFUL])
        reasons = self._doubts(scheme, agreement, rows, doubts)
        doctor = Diagnostician(self.history, scheme, rows, stretch, self.catalogue, self.progress)
        place_of = np.zeros(len(self.history), np.int32)
        place_of[rows] = np.arange(len(rows))
        for diagnosis in [*doctor.diagnose(left), None]:
            places = np.flatnonzero(left) if diagnosis is None else place_of[diagnosis.rows]
            places = places[left[places]]
            left[places] = False
            for code, members in groups(reasons.codes[places]):
                found = np.sort(rows[places[members]])
                yield self._outcome_group(scheme, found, reasons.values[code], diagnosis, len(rows))

    def _doubts(
        self, scheme: Scheme, agreement: Array, rows: Array, on_chain: Mapping[Doubt, Array]
    ) -> Coded[Doubt | None]:
        """The doubt, if any, that keeps each row's mismatch from being a failure."""
        history = self.history
        marked = {}
        if scheme.doubt:
            marked[doubt(Reason.SCHEME_SAYS, scheme.doubt.reason)] = agreement == Agreement.DOUBTFUL
        differs = np.isin(agreement, [Agreement.DIFFERS, Agreement.DOUBTFUL])
        rounded = marked[doubt(Reason.RESULTS_ROUNDED)] = np.zeros(len(rows), bool)
        for _, places in groups(history.files.codes[rows]):
            rounded[places] = self._rounded_by_file(scheme, rows[places], differs[places])
        marked |= {found: np.isin(rows, own) for found, own in reversed(list(on_chain.items()))}
        columns = [Coded([(), (found,)], mask.astype(np.int32)) for found, mask in marked.items()]
        columns.append(history.pairs.take(rows).compact().map(lambda pair: pair.doubts).merged())
        columns.append(Coded.repeat(scheme_doubts(scheme), len(rows)))
        noted = combine(columns, len(rows))
        return noted.map(lambda found: rule_on(OUTCOME, chain.from_iterable(found)).doubt).merged()

    def _rounded_by_file(self, scheme: Scheme, rows: Array, differs: Array) -> bool:
        """A spreadsheet saves the places that it shows, which may be fewer than the site gave."""
        if differs.sum() < _FEWEST_ROUNDED:
            return False
        claims = self.history.claim_numbers[self.history.claims.codes[rows]]
        places = next(
            (places for places in range(4) if (claims.round(places) == claims).all()), None
        )
        if places is None:
            return False
        for done in recompute(self.history, scheme, rows[differs]):
            true = done.outcomes.value
            said = self.history.claim_numbers[self.history.claims.codes[done.rows]]
            if not isinstance(true, np.ndarray) or (abs(true - said) * 10**places > 0.999).any():
                return False
        return True

    def _outcome_group(
        self,
        scheme: Scheme,
        rows: Array,
        excuse: Doubt | None,
        diagnosis: Diagnosis | None,
        bets: int,
    ) -> FindingGroup:
        history, lead, command = self.history, None, None
        if diagnosis:
            lead = self._worded(diagnosis)
            command = self.call.command(
                history, scheme, diagnosis.fix, diagnosis.rows, len(diagnosis.rows) == bets
            )
        era_fits = doubt(Reason.OTHER_ERA_FITS) if diagnosis and diagnosis.is_era else None
        ruling = rule_on(OUTCOME, [excuse, era_fits])
        but = ending(ruling.doubt)
        summary = f"{len(rows):,} of {counted(bets, 'result')} did not match the seeds{but}"
        if not diagnosis and not excuse and scheme.evidence in _RESTS_ON:
            summary += f" The scheme rests on {_RESTS_ON[scheme.evidence]}, not on real bets."
        if not diagnosis and len(rows) == bets:
            summary += _WHEN_NOTHING_MATCHES

        def describe(part: slice) -> Iterator[dict[str, Any]]:
            for row, outcome in zip(
                rows[part].tolist(), outcomes_of(history, scheme, rows[part]), strict=True
            ):
                claim = history.claims[row]
                claimed = claim if isinstance(claim, str) else f"[{', '.join(claim_items(claim))}]"
                true = show_outcome(outcome)
                fact = f"the record says {claimed[:2000]}, and the seeds give {true}{but}"
                fields = {"message": fact, "claimed": claimed, "computed": outcome}
                if diagnosis:
                    fields["diagnosis"] = {
                        "correction": str(diagnosis.fix),
                        "explanation": lead,
                        "command": command,
                        "sure": diagnosis.is_sure,
                    }
                yield fields

        return FindingGroup(
            ruling.kind, scheme.id, summary, rows, lambda part: list(describe(part)), lead, command
        )

    def _worded(self, diagnosis: Diagnosis) -> str:
        fix = diagnosis.fix.meaning + ", another era of this game" * diagnosis.is_era
        if not diagnosis.is_sure:
            return f"It would match with {fix}, but so few bets cannot tell that from chance."
        count = len(diagnosis.rows)
        extent = "The bet" if count == 1 else f"All {count:,} bets"
        if diagnosis.begins is not None:
            extent += f" from {self._place(diagnosis.begins)} on"
        if diagnosis.ends is not None:
            extent += f"{',' * (diagnosis.begins is not None)} before {self._place(diagnosis.ends)}"
        return f"{extent} match{'es' * (count == 1)} with {fix}."

    def _place(self, row: int) -> str:
        history = self.history
        nonce, line = history.nonces[row], f"{history.files[row]}:{history.lines[row]}"
        return f"nonce {nonce} ({line})" if nonce >= 0 else line

    def of_commitments(self, scheme: Scheme, rows: Array) -> Iterator[FindingGroup]:
        """`rows` has a bet of each seed that does not hash to its commitment."""
        history = self.history
        guessed = (
            doubt(Reason.SCHEME_SAYS, scheme.commitment_doubt) if scheme.commitment_doubt else None
        )
        fixes = self._commitment_fixes(scheme, rows)
        causes = Coded.of(
            (rule_on(COMMITMENT, [*history.pairs[row].doubts, guessed]), fix)
            for row, fix in zip(rows.tolist(), fixes, strict=True)
        )
        for code, members in groups(causes.codes):
            yield self._commitment_group(scheme, rows[members], *causes.values[code])

    def _commitment_fixes(self, scheme: Scheme, rows: Array) -> list[Fix | None]:
        """For each seed, a slip in the record that would make it hash to its commitment."""
        part = self.history.take(rows)
        fixes: list[Fix | None] = [None] * len(rows)
        for fix in reversed(_COMMITMENT_FIXES):
            changed = fix.apply(part, np.ones(len(part), bool), self.catalogue)
            pairs = changed.pairs.tolist()
            hashes = hashed(
                changed, changed.schemes[pairs[0].scheme], [pair.server_seed for pair in pairs], 0
            )
            fixes = [
                fix if pair.commitment == new else old
                for pair, new, old in zip(pairs, hashes, fixes, strict=True)
            ]
        return fixes

    def _commitment_group(
        self, scheme: Scheme, rows: Array, ruling: Ruling, fix: Fix | None
    ) -> FindingGroup:
        history, lead, command, but = self.history, None, None, ending(ruling.doubt)
        if fix:
            lead = f"The commitment holds with {fix.meaning}."
            seeds = {history.pairs[row][:3] for row in rows.tolist()}
            bets = np.flatnonzero(history.pairs.array(lambda pair: pair[:3] in seeds, bool))
            whole = (
                len(bets) == history.pairs.array(lambda pair: pair.scheme == scheme.id, bool).sum()
            )
            command = self.call.command(history, scheme, fix, bets, whole)

        def describe(row: int) -> dict[str, Any]:
            pair = history.pairs[row]
            [computed] = hashed(history, scheme, [pair.server_seed], row)
            fact = f"the seed hashes to {computed}, not to its commitment {pair.commitment}{but}"
            return {"message": fact, "commitment": pair.commitment, "computed": computed}

        summary = f"{counted(len(rows), 'revealed seed')} did not hash to the commitment{but}"
        return FindingGroup.each(ruling.kind, scheme.id, summary, rows, describe, lead, command)
