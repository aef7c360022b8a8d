"""Runs every check on a history."""

from collections.abc import Mapping, Sequence
from decimal import Decimal
from typing import Any

import numpy as np

from pfschemes._util.columns import Array
from pfschemes._util.jobs import Progress, no_progress
from pfschemes._util.row_errors import RowError
from pfschemes._util.text import counted
from pfschemes.audit import unchecked
from pfschemes.audit.commitments import join_seeds
from pfschemes.audit.corrections import Call, correct
from pfschemes.audit.gaps import Timeline, find_gaps, gap_findings, reused_seeds, tally_missing
from pfschemes.audit.luck import SKIPPED, UNLUCKY, Luck
from pfschemes.audit.nonces import find_repeats, index_nonces
from pfschemes.audit.outcomes import Mismatches
from pfschemes.audit.payouts import EXACT, Payouts
from pfschemes.audit.policy import LEVELS
from pfschemes.audit.recompute import agreement_of, agreements, outcomes_of, recompute
from pfschemes.audit.report import Counts, LuckTest, Report, SchemeResult
from pfschemes.doubts import Doubt
from pfschemes.errors import InputError
from pfschemes.histories.history import FileLike, History, HistoryLike, ReadOptions
from pfschemes.histories.numbers import ABSENT
from pfschemes.histories.reading import read_history
from pfschemes.schemes.catalogue import Catalogue, default_catalogue
from pfschemes.schemes.compare import Agreement
from pfschemes.schemes.explain import show_outcome
from pfschemes.schemes.scheme import Scheme
from pfschemes.sources import Source

_DIFFERENT = [Agreement.DIFFERS, Agreement.DOUBTFUL]


def verify(
    *histories: HistoryLike,
    seeds: FileLike | Sequence[FileLike] = (),
    scheme: str | Scheme | None = None,
    server_seed: str | None = None,
    client_seed: str | None = None,
    commitment: str | None = None,
    params: Mapping[str, Any] | None = None,
    columns: Mapping[str, str] | None = None,
    decimal_mark: str | None = None,
    corrections: Sequence[str] = (),
    max_steps: int | None = None,
    catalogue: Catalogue | None = None,
    progress: Progress = no_progress,
) -> Report:
    """Audit bet histories: files, folders, `Source`s, or iterables of bet records as dicts.

    The options are those of `pfschemes verify`. Raises `InputError` if no bet can be used.
    """
    files = (
        seeds if isinstance(seeds, Sequence) and not isinstance(seeds, str | Source) else [seeds]
    )
    typed = scheme, server_seed, client_seed, commitment
    given = ReadOptions(*typed, params or {}, files, columns or {}, decimal_mark)
    catalogue = catalogue or default_catalogue()
    history = read_history(histories, given, catalogue=catalogue, progress=progress)
    for correction in corrections:
        history = correct(history, correction, catalogue)
    return _Audit(
        history, Call(histories, given, corrections, max_steps), catalogue, progress
    ).run()


class _Audit:
    def __init__(
        self, history: History, call: Call, catalogue: Catalogue, progress: Progress
    ) -> None:
        self.call, self.catalogue, self.progress = call, catalogue, progress
        self.unreadable = history.problems.array(bool, bool)
        self.usable = ~self.unreadable & history.pairs.array(
            lambda pair: pair.scheme in history.schemes, bool
        )
        if self.unreadable.all():
            raise _nothing_usable(history, 0, history.problems[0])
        self.seeds = join_seeds(history, np.flatnonzero(self.usable), call.given)
        self.history = self.seeds.history
        self.index = index_nonces(self.history, self.usable)
        self.mismatches = Mismatches(self.history, call, catalogue, progress)
        self.agreement = np.full(len(history), Agreement.NO_OUTCOME, np.int8)
        self.groups = list(self.seeds.groups)
        self.notes = list(history.notes)
        self.shortfall: dict[str, Decimal] = {}
        self.settled = np.zeros(len(history), bool)
        self.luck = Luck(UNLUCKY)
        self.done = 0

    def run(self) -> Report:
        history = self.history
        duplicates, repeats = find_repeats(history, self.index, self.usable)
        self.groups += unchecked.unreadable_rows(history, np.flatnonzero(self.unreadable))
        self.groups += unchecked.unknown_schemes(
            history, np.flatnonzero(~self.unreadable & ~self.usable)
        )
        self.usable[duplicates] = False
        self.groups += repeats
        for scheme, rows in self.seeds.broken:
            self.groups += self.mismatches.of_commitments(scheme, rows)
        parts = history.by_scheme(np.flatnonzero(self.usable).astype(np.int32))
        results = [self._check_scheme(*part) for part in sorted(parts, key=lambda part: part[0].id)]
        statistics = self._check_nonces_and_luck()
        bets = len(history) - len(duplicates)
        self._refuse_if_nothing_was_read(bets)
        stated = int((np.delete(history.payouts.places, duplicates) != ABSENT).sum())
        if len(duplicates):
            self.notes.append(
                f"{counted(len(duplicates), 'duplicate row')} (same bet id and content) left out."
            )
        kinds = list(LEVELS)
        return Report(
            history,
            bets,
            len(duplicates),
            _out_of(bets, [result.outcomes for result in results]),
            self.seeds.counts,
            _out_of(stated, [result.payouts for result in results]),
            results,
            sorted(
                self.groups,
                key=lambda group: (
                    kinds.index(group.kind),
                    not group.diagnosis,
                    int(group.rows[0]),
                ),
            ),
            statistics,
            dict(sorted(self.shortfall.items())),
            self.notes,
            lambda: self.index.ranges(history),
            self.settled,
        )

    def _refuse_if_nothing_was_read(self, bets: int) -> None:
        unread_groups = [group for group in self.groups if group.kind == "unreadable-row"]
        nothing = np.isin(self.agreement, [Agreement.NO_OUTCOME, Agreement.UNREADABLE]).all()
        if nothing and sum(len(group.rows) for group in unread_groups) >= bets:
            first = next(unread_groups[0].findings(self.history))
            raise _nothing_usable(self.history, int(unread_groups[0].rows[0]), first.message)

    def _check_scheme(self, scheme: Scheme, rows: Array) -> SchemeResult:
        history = self.history
        revealed = rows[history.pairs.array(lambda pair: bool(pair.server_seed), bool)[rows]]
        payouts = Payouts(history, scheme, rows, self.settled)
        self._recompute(scheme, revealed, payouts)
        anchored, links, doubts = (
            self._check_chain(scheme, revealed) if scheme.chain else (None, None, {})
        )
        self._explain_mismatches(scheme, revealed, doubts)
        self.groups += unchecked.unreadable_amounts(history, rows)
        for group, totals in payouts.findings():
            self.groups.append(group)
            for currency, total in totals.items():
                self.shortfall[currency] = EXACT.add(self.shortfall.get(currency, 0), total)
        self.notes += payouts.notes()
        tally = np.bincount(self.agreement[rows], minlength=len(Agreement)).tolist()
        outcomes = Counts(tally[Agreement.MATCHES], sum(tally[state] for state in _DIFFERENT))
        paid = Counts(int(self.settled[rows].sum()) - len(payouts.short), len(payouts.short))
        stated = int((history.payouts.places[rows] != ABSENT).sum())
        return SchemeResult(
            scheme, _out_of(len(rows), [outcomes]), _out_of(stated, [paid]), anchored, links
        )

    def _recompute(self, scheme: Scheme, rows: Array, payouts: Payouts) -> None:
        history = self.history
        # Bets on one outcome would count its luck twice.
        first_on_outcome = np.ones(len(history), bool)
        first_on_outcome[self.index.order[self.index.again]] = False
        troubled: dict[RowError, list[Array]] = {}
        for done in recompute(history, scheme, rows, job=len(history)):
            agreement = agreement_of(history, scheme, done)
            if (differs := np.isin(agreement, _DIFFERENT)).any():
                # Only hashlib may give a result that accuses a site.
                agreement[differs] = agreements(history, scheme, done.rows[differs])
            self.agreement[done.rows] = agreement
            for failure, places in done.outcomes.errors.items():
                troubled.setdefault(failure, []).append(done.rows[places])
            matched = done.take(np.flatnonzero(agreement == Agreement.MATCHES))
            payouts.add(matched)
            self.luck.add(
                history,
                scheme,
                matched.take(np.flatnonzero(first_on_outcome[matched.rows])),
                len(history),
            )
            self.done += len(done.rows)
            self.progress("checking bets", self.done, len(history))
        self.groups += [unchecked.without_outcome(scheme, *item) for item in troubled.items()]
        self._excuse_cut_outcomes(scheme, rows)
        if len(foreign := rows[self.agreement[rows] == Agreement.UNREADABLE]):
            self.groups.append(unchecked.unreadable_claims(history, scheme, foreign))

    def _excuse_cut_outcomes(self, scheme: Scheme, rows: Array) -> None:
        """A file that stops in mid-cell may leave 18.3 of 18.32."""
        for row, field in self.history.unfinished.items():
            if field == "outcome" and self.agreement[row] in _DIFFERENT and row in rows:
                [outcome] = outcomes_of(self.history, scheme, np.array([row]))
                if (
                    show_outcome(outcome)
                    .lstrip("[")
                    .startswith(str(self.history.claims[row]).lstrip("["))
                ):
                    self.agreement[row] = Agreement.UNREADABLE

    def _check_chain(self, scheme: Scheme, rows: Array) -> tuple[int, int, dict[Doubt, Array]]:
        from pfschemes.audit.chains import check_chain

        differs = np.isin(self.agreement[rows], _DIFFERENT)
        result = check_chain(
            self.history, scheme, rows, differs, self.call.max_steps, self.catalogue, self.progress
        )
        self.groups += result.groups
        self.notes += result.notes
        return result.anchored, result.links, result.doubts

    def _explain_mismatches(self, scheme: Scheme, rows: Array, doubts: dict[Doubt, Array]) -> None:
        if not np.isin(self.agreement[rows], _DIFFERENT).any():
            return
        rows = rows[np.isin(self.agreement[rows], [Agreement.MATCHES, *_DIFFERENT])]
        # A stretch is a seed pair's bets by nonce or, where there is no such thing, a file's.
        stretch = self.history.files.codes[rows]
        if "nonce" in scheme.inputs and not scheme.shared_seeds:
            places = np.flatnonzero(np.isin(self.index.order, rows))
            rows, stretch = (
                self.index.order[places],
                np.searchsorted(self.index.starts, places, side="right"),
            )
        self.groups += self.mismatches.of_outcomes(
            scheme, rows, stretch, self.agreement[rows], doubts
        )

    def _check_nonces_and_luck(self) -> list[LuckTest]:
        history, skipped = self.history, Luck(SKIPPED)
        if self.index.pairs:
            timeline = Timeline.of(history, self.index)
            self.groups += reused_seeds(history, self.index, timeline)
            gaps, matched = (
                find_gaps(history, self.index, timeline),
                self.agreement == Agreement.MATCHES,
            )
            self.groups += gap_findings(history, gaps, matched)
            tally_missing(history, gaps, matched, skipped)
        results = [*self.luck.results(), *skipped.results()]
        self.groups += [finding for _, finding in results if finding]
        if any(group.kind == "nonce-gap" for group in self.groups) and all(
            test.kind != SKIPPED for test, _ in results
        ):
            self.notes.append(
                "Whether the missing nonces would have won was not tested: that needs their "
                "seed, and the terms of the bets beside them."
            )
        return [test for test, _ in results]


def _out_of(total: int, parts: list[Counts]) -> Counts:
    """The counts added up, with all the rest of `total` unchecked."""
    matched, mismatched, _ = Counts.total(parts)
    return Counts(matched, mismatched, total - matched - mismatched)


def _nothing_usable(history: History, row: int, reason: str) -> InputError:
    if not history.sources:
        return InputError(reason)
    return InputError(
        f"{history.files[row]}: no bet can be checked; line {history.lines[row]}: {reason}"
    )
