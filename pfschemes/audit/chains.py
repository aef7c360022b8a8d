"""Findings about the rounds of a hash chain."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from pfschemes._util.columns import Array, Coded, groups
from pfschemes._util.jobs import Progress
from pfschemes._util.text import counted, tidy_hex
from pfschemes.audit.findings import FindingGroup
from pfschemes.audit.policy import CHAIN, COMMITMENT, FAILED, LEVELS, rule_on
from pfschemes.audit.wording import ending
from pfschemes.chains.rounds import Problem, check_rounds
from pfschemes.doubts import Doubt, Reason, doubt
from pfschemes.histories.history import History, SeedPair
from pfschemes.histories.numbers import UNREADABLE
from pfschemes.schemes.catalogue import Catalogue
from pfschemes.schemes.scheme import Scheme, commitments_of

# A new salt changes nearly every result; crash games still agree on a few by chance.
_FEWEST_RESEEDED, _SHARE_RESEEDED = 3, 0.8


class ChainRounds:
    """One chain scheme's rows, each with its place. `rows` are those that have a hash."""

    def __init__(
        self,
        history: History,
        scheme: Scheme,
        rows: Array,
        max_steps: int | None,
        catalogue: Catalogue,
        progress: Progress,
    ) -> None:
        self._scheme, self.rows = scheme, rows
        pairs = history.pairs.take(rows).tolist()
        self._check = check_rounds(
            scheme,
            [pair.server_seed for pair in pairs],
            [game if game >= 0 else None for game in history.games[rows].tolist()],
            [pair.client_seed or None for pair in pairs],
            max_steps=max_steps,
            progress=progress,
            catalogue=catalogue,
        )
        self.anchored, self.links = int(self._check.anchored.sum()), self._check.links

    def with_salts(self, history: History) -> History:
        """The history, with its anchor's salt for each round that gave none."""
        for salt, places in self._check.salts.items():
            pairs = list(history.pairs.values)
            for code in np.unique(history.pairs.codes[self.rows[places]]).tolist():
                pairs[code] = pairs[code]._replace(client_seed=salt)
            history = replace(history, pairs=Coded(pairs, history.pairs.codes))
        return history

    @property
    def proved(self) -> Array:
        """The rows whose hashes link to another's or to an anchor, and so are not mistyped."""
        rows: Array = self.rows[self._check.anchored | (self._check.run >= 0)]
        return rows

    def doubts(self, differs: Array) -> dict[Doubt, Array]:
        """Reasons why some rows' results may differ. `differs` marks the ones that do."""
        check, rows = self._check, self.rows
        doubts = {doubt(Reason.HASH_MALFORMED): rows[check.malformed]}
        for era, places in check.other_era.items():
            doubts[doubt(Reason.PLACED_IN_OTHER_ERA, era)] = rows[places]
        adrift = ~check.anchored
        if (
            adrift.any()
            and differs[adrift].mean() >= _SHARE_RESEEDED
            and (adrift.sum() >= _FEWEST_RESEEDED or not check.anchored.any())
        ):
            doubts[doubt(Reason.MAY_HAVE_NEW_SALT)] = rows[adrift]
        return doubts

    def findings(self, history: History, differs: Array) -> Iterator[FindingGroup]:
        scheme = self._scheme
        for problem in self._check.problems:
            # A stray hash that does not give its own round's result may be a slip.
            mistyped = differs[problem.rows] & (self._check.run[problem.rows] < 0)
            mistyped &= LEVELS[kind_of(problem)] == FAILED
            yield from self._group(problem, problem.rows[~mistyped])
            yield from self._group(
                problem._replace(doubt=Reason.HASH_MAY_BE_MISTYPED), problem.rows[mistyped]
            )
        if len(salted := self._with_other_salt(history)):
            message = f"{counted(len(salted), 'round')}: the salt given is not that of {scheme.id}"
            kind = rule_on(CHAIN, [doubt(Reason.OTHER_SALT)]).kind
            yield FindingGroup.single(kind, scheme.id, message, salted)
        if len(unexplained := self._with_false_commitments(history)):
            ruling = rule_on(COMMITMENT, [doubt(Reason.CHAIN_HAS_NO_COMMITMENTS)])
            fact = "the commitment is neither the previous round's hash nor the end of the chain"
            message = f"{counted(len(unexplained), 'round')}: {fact}{ending(ruling.doubt)}"
            yield FindingGroup.single(ruling.kind, scheme.id, message, unexplained)
        if len(misplaced := self._out_of_order(history)):
            fact = (
                "this round was played after one that the chain puts later, whose hash gives its "
                "result away. A clock that was changed would look the same."
            )
            summary = (
                f"{counted(len(misplaced), 'round')} played again, or out of the chain's order."
            )
            yield FindingGroup.each("round-out-of-order", scheme.id, summary, misplaced, fact)

    def notes(self, history: History) -> list[str]:
        notes = list(self._check.notes)
        if unread := int((history.games[self.rows] == UNREADABLE).sum()):
            notes.append(
                f"{self._scheme.id}: the game of {counted(unread, 'round')} is not a plain number, "
                "so it was not compared with the round's place on the chain."
            )
        return notes

    def _group(self, problem: Problem, places: Array) -> Iterator[FindingGroup]:
        if not len(places):
            return
        rows, kind, message = self.rows[places], kind_of(problem), problem.message
        if problem.doubt is Reason.HASH_MAY_BE_MISTYPED:
            message = f"the hash is not the chain's for this round{ending(doubt(problem.doubt))}"
        summary = f"{counted(len(rows), 'round')}: {message}"
        if LEVELS[kind] == FAILED:
            yield FindingGroup.each(kind, self._scheme.id, summary, rows, message)
        else:
            yield FindingGroup.single(kind, self._scheme.id, summary, rows)

    def _with_other_salt(self, history: History) -> Array:
        """Where the salt is a constant, no result would show that a row has another."""
        salt, pairs = self._scheme.fixed_salt, history.pairs.take(self.rows)
        if "client_seed" in self._scheme.inputs or salt is None:
            return self.rows[:0]
        allowed = "", tidy_hex(salt)
        found: Array = self.rows[
            pairs.array(lambda pair: tidy_hex(pair.client_seed) not in allowed, bool)
        ]
        return found

    def _with_false_commitments(self, history: History) -> Array:
        """On a chain, a round is committed to by the round before it, and by the chain's end."""
        pairs = history.pairs.take(self.rows)
        stated = [
            pair for pair in pairs.values if pair.commitment and pair.scheme == self._scheme.id
        ]
        if not stated or self._scheme.chain is None:
            return self.rows[:0]
        previous = commitments_of(self._scheme, (pair.server_seed for pair in stated), {})
        ends = {"", *(anchor.hash for anchor in self._scheme.chain.anchors)}

        def is_false(pair: SeedPair) -> bool:
            own = previous.get(pair.server_seed), pair.server_seed
            return pair.commitment not in ends and pair.commitment not in own

        found: Array = self.rows[pairs.array(is_false, bool)]
        return found

    def _out_of_order(self, history: History) -> Array:
        check, found = self._check, [self.rows[:0]]
        timed = np.flatnonzero((check.run >= 0) & ~np.isnan(history.times[self.rows]))
        # Each file keeps its own clock.
        series = (
            check.run[timed] * len(history.files.values) + history.files.codes[self.rows[timed]]
        )
        for _, members in groups(np.unique(series, return_inverse=True)[1]):
            places = timed[members][np.argsort(check.depth[timed[members]], kind="stable")]
            depth, times = check.depth[places], history.times[self.rows[places]]
            earliest_from = np.append(np.minimum.accumulate(times[::-1])[::-1], np.inf)
            # Bets on the next round are taken while this one runs, so only the one after counts.
            found.append(
                self.rows[places[times > earliest_from[np.searchsorted(depth, depth + 2)]]]
            )
        return np.sort(np.concatenate([*found, self._played_again(history)]))

    def _played_again(self, history: History) -> Array:
        """With no times: a round that comes back in a file whose rounds are otherwise in order."""
        check = self._check
        places = np.flatnonzero((check.run >= 0) & np.isnan(history.times[self.rows]))
        found = [self.rows[:0]]
        for _, members in groups(history.files.codes[self.rows[places]]):
            run, depth = check.run[places[members]], check.depth[places[members]]
            steps = np.sign(np.diff(depth))[np.diff(run) == 0]
            starts = np.flatnonzero(np.r_[True, (np.diff(depth) != 0) | (np.diff(run) != 0)])
            keys = run[starts] * (int(depth.max()) + 1) + depth[starts]
            back = np.delete(starts, np.unique(keys, return_index=True)[1])
            # Rounds that come back in a run are where two exports overlap.
            alone = back[~np.isin(back - 1, back) & ~np.isin(back + 1, back)]
            if abs(steps.sum()) >= 0.8 * np.count_nonzero(steps):
                found.append(self.rows[places[members[alone]]])
        return np.concatenate(found)


def kind_of(problem: Problem) -> str:
    doubts = [doubt(problem.doubt)] if problem.doubt else []
    return rule_on(CHAIN, doubts).kind if problem.placed else "chain-not-reached"
