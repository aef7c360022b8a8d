"""Findings for the results that differ, each with its doubts and its diagnosis."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import chain
from operator import attrgetter
from typing import Any

import numpy as np

from pfschemes._util.columns import Array, Coded, combine, groups
from pfschemes._util.jobs import Progress
from pfschemes._util.text import counted, plain_name
from pfschemes.audit.corrections import Call
from pfschemes.audit.diagnosis import Diagnosis, Diagnostician
from pfschemes.audit.findings import FindingGroup, diagnosis_fields, scheme_doubts
from pfschemes.audit.policy import ABOUT_THE_RECORDED_RESULT, OUTCOME, rule_on
from pfschemes.audit.proof import proved_by_matches
from pfschemes.audit.recompute import DIFFERENT, outcomes_of, recompute
from pfschemes.audit.wording import ending
from pfschemes.doubts import Doubt, Reason, doubt
from pfschemes.errors import shown
from pfschemes.histories.history import History, SeedPair
from pfschemes.schemes.catalogue import Catalogue
from pfschemes.schemes.compare import Agreement, claim_items
from pfschemes.schemes.explain import show_outcome
from pfschemes.schemes.scheme import Scheme

_WHEN_NOTHING_MATCHES = (
    " When nothing matches, first make sure of the scheme, of the column of results, and that the "
    "server seed is the revealed one, whole, and not its hash."
)
# What spreadsheets and table libraries make of a seed: a number, a date, a time, a truth value or
# an error; or text that is quoted, or that went through another code page.
_RETYPED = re.compile(
    r"[-+($]*[\d.,\s]+([eE][-+]?\d+)?[%)]?|\d+[-/.: ][\d\-/.:, TZ]*([^\W\d]{1,9}\.?[\d\-/.: ]*)?"
    r"|[^\W\d]{3}\.?[-/ ]\d{1,4}|#.*[?!A]|true|false|nan|none|null|<na>|inf"
    r"|['=\"].*|.*[^ -~].*|.*\?.*",
    re.IGNORECASE | re.DOTALL,
)
_DECIMALS = re.compile(r"[.,](\d+)\D*$")
_RESTS_ON = {"operator": "the published calculator or example", "peer": "a third party's test"}


@dataclass(frozen=True)
class Mismatches:
    history: History
    call: Call
    catalogue: Catalogue
    progress: Progress
    # True for each row whose server seed its commitment or its place on a chain proves.
    seed_is_proved: Array
    # Filled in as findings are made: the rows that fail, and the doubt that excuses each other.
    failed: list[Array] = field(default_factory=list)
    excused: list[tuple[Doubt, Array]] = field(default_factory=list)

    def of_outcomes(
        self,
        scheme: Scheme,
        rows: Array,
        stretch: Array,
        agreement: Array,
        doubts: Mapping[Doubt, Array],
    ) -> Iterator[FindingGroup]:
        """`rows` are the scheme's bets in order of play. `doubts` excuses some of them."""
        left = np.isin(agreement, DIFFERENT)
        reasons = self._doubts(scheme, agreement, rows, doubts)
        proved = bool(self.seed_is_proved[rows[left]].all())
        doctor = Diagnostician(self.history, scheme, rows, stretch, self.catalogue, self.progress)
        place_of = np.zeros(len(self.history), np.int32)
        place_of[rows] = np.arange(len(rows))
        for diagnosis in [
            *doctor.diagnose(left, self.call.given.params, seeds_are_proved=proved),
            None,
        ]:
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
        history, differs = self.history, np.isin(agreement, DIFFERENT)
        pair_matches, seed_matches = self._matching(scheme, rows, differs)
        marked = {doubt(Reason.CARDS_REORDERED): agreement == Agreement.REORDERED}
        if scheme.doubt:
            marked[doubt(Reason.SCHEME_SAYS, scheme.doubt.reason)] = agreement == Agreement.DOUBTFUL
        rounded = marked[doubt(Reason.RESULTS_ROUNDED)] = np.zeros(len(rows), bool)
        for _, places in groups(history.files.codes[rows]):
            rounded[places] = self._rounded_by_file(scheme, rows[places], differs[places])
        marked |= {found: np.isin(rows, own) for found, own in on_chain.items()}
        marked |= self._shown_in_part(scheme, rows, differs)
        columns = [_where(mask, found) for found, mask in marked.items()]
        columns.append(self._doubts_of_pairs(scheme, rows))
        columns.append(Coded.repeat(scheme_doubts(scheme), len(rows)))
        unproved = ~self.seed_is_proved[rows] & ~seed_matches
        columns.append(_where(unproved, doubt(Reason.SEED_UNPROVED)))
        noted = combine([Coded([False, True], pair_matches.astype(np.int32)), *columns], len(rows))
        return noted.map(
            lambda own: rule_on(OUTCOME, chain.from_iterable(own[1:]), others_match=own[0]).doubt
        ).merged()

    def _matching(self, scheme: Scheme, rows: Array, differs: Array) -> tuple[Array, Array]:
        """The rows whose seed pair has bets that match beyond chance, and whose server seed has."""
        pairs = self.history.pairs.take(rows).compact()
        both = pairs.map(attrgetter("server_seed", "client_seed")).merged().codes
        seeds = pairs.map(attrgetter("server_seed")).merged().codes
        wanted = np.isin(seeds, seeds[differs]) & np.isin(both, both[~differs])
        proved = proved_by_matches(self.history, scheme, rows[wanted], both[wanted])
        pair_matches = np.isin(both, list(proved))
        return pair_matches, np.isin(seeds, seeds[pair_matches])

    def _doubts_of_pairs(self, scheme: Scheme, rows: Array) -> Coded[tuple[Doubt, ...]]:
        pairs, typed = self.history.pairs.take(rows).compact(), self.call.given.client_seed
        # Client seeds of one server seed that differ in case or punctuation alone were once one.
        spellings = {(pair.server_seed, pair.client_seed) for pair in pairs.values}
        alike = Counter((server, plain_name(client)) for server, client in spellings)

        def doubts(pair: SeedPair) -> tuple[Doubt, ...]:
            seed = pair.client_seed
            if scheme.chain or "client_seed" not in scheme.inputs:
                return pair.doubts
            if seed == typed:
                return (
                    (*pair.doubts, doubt(Reason.CLIENT_SEED_TYPED))
                    if len(rows) > 1
                    else pair.doubts
                )
            if _RETYPED.fullmatch(seed) or alike[pair.server_seed, plain_name(seed)] > 1:
                return (*pair.doubts, doubt(Reason.CLIENT_SEED_RETYPED, shown(seed)))
            return pair.doubts

        return pairs.map(doubts).merged()

    def _shown_in_part(self, scheme: Scheme, rows: Array, differs: Array) -> dict[Doubt, Array]:
        """One tile, where the row does not say how many there are, may be just the one hit."""
        counted_names = [name for name, param in scheme.params.items() if param.from_length]
        if not counted_names or not scheme.unordered:
            return {}
        history, name = self.history, counted_names[0]
        single = (
            history.claims.take(rows).compact().array(lambda own: len(claim_items(own)) == 1, bool)
        )
        single &= history.terms.take(rows).compact().array(lambda own: name not in dict(own), bool)
        # Where nearly all such rows match as whole boards, that is what they are.
        whole = (single & ~differs).sum() >= 9 * (single & differs).sum()
        return {} if whole else {doubt(Reason.MAY_BE_A_PART, name): single}

    def _rounded_by_file(self, scheme: Scheme, rows: Array, differs: Array) -> bool:
        """A spreadsheet saves the places that it shows, which may be fewer than the site gave."""
        places = places_shown(self.history, rows) if differs.any() else None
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
        if diagnosis and excuse and excuse.reason not in ABOUT_THE_RECORDED_RESULT:
            # The slip that fits says more than a general doubt about the seeds.
            excuse = None
        ruling = rule_on(OUTCOME, [excuse, doubt(Reason.SLIP_FITS) if diagnosis else None])
        if ruling.doubt:
            self.excused.append((ruling.doubt, rows))
        else:
            self.failed.append(rows)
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
                    fields |= diagnosis_fields(str(diagnosis.fix), lead, command, diagnosis.is_sure)
                yield fields

        return FindingGroup(
            ruling.kind, scheme.id, summary, rows, lambda part: list(describe(part)), lead, command
        )

    def _worded(self, diagnosis: Diagnosis) -> str:
        fix = diagnosis.fix.meaning
        if diagnosis.is_era:
            fix += ", another era of this game"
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


def places_shown(history: History, rows: Array) -> int | None:
    """The most decimal places that these rows' results are written with, if they are numbers."""
    claims = history.claims.take(rows).compact().values
    written = (_DECIMALS.search(str(claim)) for claim in claims)
    places = max(len(found[1]) if found else 0 for found in written)
    return places if np.isfinite(history.claim_numbers[history.claims.codes[rows]]).all() else None


def _where(mask: Array, found: Doubt) -> Coded[tuple[Doubt, ...]]:
    return Coded([(), (found,)], mask.astype(np.int32))
