"""Runs every check on a history."""

from collections.abc import Mapping, Sequence
from decimal import Decimal
from typing import TYPE_CHECKING, Any

import numpy as np

from pfschemes._util.columns import Array
from pfschemes._util.jobs import Progress, no_progress
from pfschemes._util.row_errors import RowError
from pfschemes._util.text import counted
from pfschemes.audit import unchecked
from pfschemes.audit.commitments import Commitments, unkept_announcements
from pfschemes.audit.corrections import Call, correct
from pfschemes.audit.findings import FindingGroup
from pfschemes.audit.gaps import Timeline, find_gaps, gap_findings, reused_seeds, tally_missing
from pfschemes.audit.luck import SKIPPED, UNLUCKY, Luck
from pfschemes.audit.nonces import index_nonces
from pfschemes.audit.outcomes import Mismatches
from pfschemes.audit.payouts import Payouts, by_currency
from pfschemes.audit.policy import LEVELS
from pfschemes.audit.recompute import DIFFERENT, agreement_of, agreements, outcomes_of, recompute
from pfschemes.audit.repeats import changed_records, find_repeats
from pfschemes.audit.report import Counts, LuckTest, Report, SchemeResult
from pfschemes.audit.seeds import join_seeds
from pfschemes.audit.settings import option_conflicts, rule_differences, unread_choices
from pfschemes.doubts import Doubt
from pfschemes.errors import InputError, shown
from pfschemes.histories.history import FileLike, History, HistoryLike, ReadOptions
from pfschemes.histories.reading import read_history
from pfschemes.schemes.catalogue import Catalogue, default_catalogue
from pfschemes.schemes.compare import Agreement
from pfschemes.schemes.explain import show_outcome
from pfschemes.schemes.scheme import Scheme
from pfschemes.sources import Source

if TYPE_CHECKING:
    from pfschemes.audit.chains import ChainRounds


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
    only: str | None = None,
    catalogue: Catalogue | None = None,
    progress: Progress = no_progress,
) -> Report:
    """Audit bet histories: files, folders, `Source`s, or iterables of bet records as dicts.

    The options are those of `pfschemes verify`. Raises `InputError` if no bet can be used.
    """
    files = (
        seeds if isinstance(seeds, Sequence) and not isinstance(seeds, str | Source) else [seeds]
    )
    if only not in (None, "results"):
        raise InputError(f'only: expected "results", got {shown(only)}')
    typed = scheme, server_seed, client_seed, commitment
    given = ReadOptions(*typed, params or {}, files, columns or {}, decimal_mark)
    catalogue = catalogue or default_catalogue()
    history = read_history(histories, given, catalogue=catalogue, progress=progress)
    for correction in corrections:
        history = correct(history, correction, catalogue)
    return _Audit(
        history, Call(histories, given, corrections, max_steps, only), catalogue, progress
    ).run()


class _Audit:
    def __init__(
        self, history: History, call: Call, catalogue: Catalogue, progress: Progress
    ) -> None:
        self.call, self.catalogue, self.progress = call, catalogue, progress
        self.unreadable = history.problems.array(bool, bool)
        if self.unreadable.all():
            raise _nothing_usable(history, 0, history.problems[0])
        known = history.pairs.array(lambda pair: pair.scheme in history.schemes, bool)
        self.usable = known & ~self.unreadable
        self.seeds = join_seeds(history, np.flatnonzero(self.usable), call.given)
        self.history = self.seeds.history
        self.index = index_nonces(self.history, self.usable)
        committed = np.zeros(len(history.pairs.values), bool)
        committed[list(self.seeds.committed)] = True
        self.seed_is_proved = committed[history.pairs.codes]
        self.agreement = np.full(len(history), Agreement.NO_OUTCOME, np.int8)
        self.groups: list[FindingGroup] = []
        self.notes = list(history.notes)
        self.paid = np.full(len(history), np.nan)
        self.owed: dict[int, Decimal] = {}
        self.luck = Luck(UNLUCKY)
        self.done = 0

    def run(self) -> Report:
        history = self.history
        self.groups += unchecked.unreadable_rows(history, np.flatnonzero(self.unreadable))
        self.groups += unchecked.unknown_schemes(
            history, np.flatnonzero(~self.unreadable & ~self.usable)
        )
        duplicates, repeats = find_repeats(history, self.index, self.usable)
        self.usable[duplicates] = False
        rows = np.flatnonzero(self.usable).astype(np.int32)
        commitments = Commitments(self.seeds, rows, self.call, self.catalogue)
        self.groups += [*repeats, *changed_records(history, rows), *commitments.findings()]
        self.groups += unkept_announcements(history, rows)
        self.groups += option_conflicts(history, rows, self.call.given)
        self.notes += commitments.notes()
        parts = sorted(history.by_scheme(rows), key=lambda part: part[0].id)
        results = [self._check_scheme(*part) for part in parts]
        statistics = self._check_nonces_and_luck()
        bets = len(history) - len(duplicates)
        self._refuse_if_nothing_was_read(bets)
        if len(duplicates):
            self.notes.append(
                f"{counted(len(duplicates), 'duplicate row')} (a bet listed again) left out."
            )
        stated = int(
            (history.states_money & ~self.usable).sum() - history.states_money[duplicates].sum()
        )
        payouts = Counts.total([Counts(unchecked=stated), *(result.payouts for result in results)])
        kinds = list(LEVELS)
        self.groups.sort(
            key=lambda group: (kinds.index(group.kind), not group.diagnosis, int(group.rows[0]))
        )
        return Report(
            history=self.history,
            bets=bets,
            duplicates=len(duplicates),
            outcomes=_out_of(bets, [result.outcomes for result in results]),
            commitments=commitments.counts(),
            payouts=payouts,
            schemes=results,
            groups=self.groups,
            statistics=statistics,
            shortfall=by_currency(history, self.owed),
            notes=self.notes,
            seed_pairs=lambda: self.index.ranges(history),
            paid=self.paid,
            owed=self.owed,
            only=self.call.only,
        )

    def _refuse_if_nothing_was_read(self, bets: int) -> None:
        unread_groups = [group for group in self.groups if group.kind == "unreadable-row"]
        nothing = np.isin(self.agreement, [Agreement.NO_OUTCOME, Agreement.UNREADABLE]).all()
        if nothing and sum(len(group.rows) for group in unread_groups) >= bets:
            first = next(unread_groups[0].findings(self.history))
            raise _nothing_usable(self.history, int(unread_groups[0].rows[0]), first.message)

    def _check_scheme(self, scheme: Scheme, rows: Array) -> SchemeResult:
        revealed = rows[self.history.pairs.array(lambda pair: bool(pair.server_seed), bool)[rows]]
        rounds = self._place_rounds(scheme, revealed) if scheme.chain else None
        if rounds:
            revealed = self._with_salts(scheme, revealed)
        history, with_money = self.history, self.call.only is None
        payouts = Payouts(history, scheme, rows, self.paid) if with_money else None
        self._recompute(scheme, revealed, payouts)
        doubts = {}
        if rounds:
            differs = np.isin(self.agreement[rounds.rows], DIFFERENT)
            self.groups += rounds.findings(history, differs)
            self.notes += rounds.notes(history)
            doubts = rounds.doubts(differs)
        mismatches = Mismatches(
            history, self.call, self.catalogue, self.progress, self.seed_is_proved
        )
        self._explain_mismatches(mismatches, scheme, revealed, doubts)
        self.groups += rule_differences(
            history, scheme, rows, self.call.given.params, with_money=with_money
        )
        self.groups += unread_choices(history, scheme, rows)
        paid = Counts(unchecked=int(history.states_money[rows].sum()))
        if payouts:
            paid = self._finish_payouts(payouts, rows, mismatches)
        tally = np.bincount(self.agreement[rows], minlength=len(Agreement))
        outcomes = Counts(int(tally[Agreement.MATCHES]), int(tally[DIFFERENT].sum()))
        on_chain = (rounds.anchored, rounds.links) if rounds else (None, None)
        return SchemeResult(scheme, _out_of(len(rows), [outcomes]), paid, *on_chain)

    def _place_rounds(self, scheme: Scheme, rows: Array) -> "ChainRounds":
        from pfschemes.audit.chains import ChainRounds

        rounds = ChainRounds(
            self.history, scheme, rows, self.call.max_steps, self.catalogue, self.progress
        )
        self.history = rounds.with_salts(self.history)
        self.seed_is_proved[rounds.proved] = True
        return rounds

    def _with_salts(self, scheme: Scheme, rows: Array) -> Array:
        """The rounds that have a salt, of their own or of their anchor, or that need none."""
        if "client_seed" not in scheme.inputs or "client_seed" in scheme.defaults:
            return rows
        salted = self.history.pairs.take(rows).array(lambda pair: bool(pair.client_seed), bool)
        if not salted.all():
            error = RowError(InputError, "the salt is missing; give it as the client seed")
            self.groups.append(unchecked.without_outcome(scheme, error, [rows[~salted]]))
        kept: Array = rows[salted]
        return kept

    def _recompute(self, scheme: Scheme, rows: Array, payouts: Payouts | None) -> None:
        history = self.history
        # Bets on one outcome would count its luck twice.
        first_on_outcome = np.ones(len(history), bool)
        first_on_outcome[self.index.order[self.index.again]] = False
        errors: dict[RowError, list[Array]] = {}
        for done in recompute(history, scheme, rows, job=len(history)):
            agreement = agreement_of(history, scheme, done)
            if (differs := np.isin(agreement, DIFFERENT)).any():
                # Only hashlib may give a result that accuses a site.
                agreement[differs] = agreements(history, scheme, done.rows[differs])
            self.agreement[done.rows] = agreement
            for error, places in done.outcomes.errors.items():
                errors.setdefault(error, []).append(done.rows[places])
            matched = done.take(np.flatnonzero(agreement == Agreement.MATCHES))
            if payouts:
                payouts.add(matched)
            distinct = matched.take(np.flatnonzero(first_on_outcome[matched.rows]))
            self.luck.add(history, scheme, distinct, len(history))
            self.done += len(done.rows)
            self.progress("checking bets", self.done, len(history))
        self.groups += [unchecked.without_outcome(scheme, *item) for item in errors.items()]
        self._excuse_cut_outcomes(scheme, rows)
        if len(foreign := rows[self.agreement[rows] == Agreement.UNREADABLE]):
            self.groups.append(unchecked.unreadable_claims(history, scheme, foreign))

    def _excuse_cut_outcomes(self, scheme: Scheme, rows: Array) -> None:
        """A file that stops in mid-cell may leave 18.3 of 18.32."""
        for row, field in self.history.unfinished.items():
            if field == "outcome" and self.agreement[row] in DIFFERENT and row in rows:
                [outcome] = outcomes_of(self.history, scheme, np.array([row]))
                if (
                    show_outcome(outcome)
                    .lstrip("[")
                    .startswith(str(self.history.claims[row]).lstrip("["))
                ):
                    self.agreement[row] = Agreement.UNREADABLE

    def _explain_mismatches(
        self, mismatches: Mismatches, scheme: Scheme, rows: Array, doubts: dict[Doubt, Array]
    ) -> None:
        if not np.isin(self.agreement[rows], DIFFERENT).any():
            return
        rows = rows[np.isin(self.agreement[rows], [Agreement.MATCHES, *DIFFERENT])]
        # A stretch is a seed pair's bets by nonce or, where there is no such thing, a file's.
        stretch = self.history.files.codes[rows]
        if "nonce" in scheme.inputs and not scheme.shared_seeds:
            places = np.flatnonzero(np.isin(self.index.order, rows))
            rows = self.index.order[places]
            stretch = np.searchsorted(self.index.starts, places, side="right")
        self.groups += mismatches.of_outcomes(scheme, rows, stretch, self.agreement[rows], doubts)

    def _finish_payouts(self, payouts: Payouts, rows: Array, mismatches: Mismatches) -> Counts:
        """Hold the other payouts to their recorded results, and add up what is owed."""
        payouts.add_recorded(rows[self.agreement[rows] != Agreement.MATCHES], mismatches.excused)
        for failed in mismatches.failed:
            self.owed |= payouts.cost_of_false_results(failed)
        for group, owed in payouts.findings():
            self.groups.append(group)
            self.owed |= {
                row: max(amount, self.owed.get(row, amount)) for row, amount in owed.items()
            }
        reported = self.agreement == Agreement.UNREADABLE
        reported[np.concatenate([rows[:0], *mismatches.failed])] = True
        self.groups += payouts.unchecked(rows, reported)
        self.notes += payouts.notes()
        return payouts.counts(rows)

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
