"""Findings about the rounds of a hash chain."""

from typing import NamedTuple

from pfschemes._util.columns import Array
from pfschemes._util.jobs import Progress
from pfschemes._util.text import counted, tidy_hex
from pfschemes.audit.findings import FindingGroup
from pfschemes.audit.policy import CHAIN, FAILED, LEVELS, rule_on
from pfschemes.chains.rounds import Problem, check_rounds
from pfschemes.doubts import Doubt, Reason, doubt
from pfschemes.histories.history import History, SeedPair
from pfschemes.histories.numbers import UNREADABLE
from pfschemes.schemes.catalogue import Catalogue
from pfschemes.schemes.scheme import Scheme

# A new salt changes nearly every result; crash games still agree on a few by chance.
_FEWEST_RESEEDED, _SHARE_RESEEDED = 3, 0.8


class ChainResult(NamedTuple):
    anchored: int
    links: int
    groups: list[FindingGroup]
    # Reasons why some rows' differing outcomes prove nothing.
    doubts: dict[Doubt, Array]
    notes: list[str]


def check_chain(
    history: History,
    scheme: Scheme,
    rows: Array,
    differs: Array,
    max_steps: int | None,
    catalogue: Catalogue,
    progress: Progress,
) -> ChainResult:
    """`differs` marks those of the rows whose outcomes did not match."""
    if not len(rows):
        return ChainResult(0, 0, [], {}, [])
    pairs = history.pairs.take(rows).tolist()
    check = check_rounds(
        scheme,
        [pair.server_seed for pair in pairs],
        [game if game >= 0 else None for game in history.games[rows].tolist()],
        [pair.client_seed or None for pair in pairs],
        max_steps=max_steps,
        progress=progress,
        catalogue=catalogue,
    )
    groups = []
    for problem in check.problems:
        found, message, kind = rows[problem.rows], problem.message, kind_of(problem)
        summary = f"{counted(len(found), 'round')}: {message}"
        if LEVELS[kind] == FAILED:
            groups.append(FindingGroup.each(kind, scheme.id, summary, found, message))
        else:
            groups.append(FindingGroup.single(kind, scheme.id, summary, found))
    if len(salted := _with_other_salt(history, scheme, rows)):
        message = f"{counted(len(salted), 'round')}: the salt given is not that of {scheme.id}"
        kind = rule_on(CHAIN, [doubt(Reason.OTHER_SALT)]).kind
        groups.append(FindingGroup.single(kind, scheme.id, message, salted))
    notes = list(check.notes)
    if unread := int((history.games[rows] == UNREADABLE).sum()):
        notes.append(
            f"{scheme.id}: the game of {counted(unread, 'round')} is not a plain number, so it "
            "was not compared with the round's place on the chain."
        )
    doubts = {
        doubt(Reason.PLACED_IN_OTHER_ERA, era): rows[own] for era, own in check.other_era.items()
    }
    adrift = ~check.anchored
    if (
        adrift.sum() >= _FEWEST_RESEEDED
        and differs[adrift].mean() >= _SHARE_RESEEDED
        and max_steps != 0
    ):
        doubts = {
            doubt(Reason.MAY_HAVE_NEW_SALT): rows[adrift],
            **doubts,
        }
    doubts[doubt(Reason.HASH_MALFORMED)] = rows[check.malformed]
    return ChainResult(int(check.anchored.sum()), check.links, groups, doubts, notes)


def kind_of(problem: Problem) -> str:
    doubts = [doubt(problem.doubt)] if problem.doubt else []
    return rule_on(CHAIN, doubts).kind if problem.placed else "chain-not-reached"


def _with_other_salt(history: History, scheme: Scheme, rows: Array) -> Array:
    """Where the salt is a constant of the scheme, no result would show that a row has another."""
    if "client_seed" in scheme.inputs or scheme.fixed_salt is None:
        return rows[:0]
    allowed = "", tidy_hex(scheme.fixed_salt)

    def differs(pair: SeedPair) -> bool:
        return tidy_hex(pair.client_seed) not in allowed

    found: Array = rows[history.pairs.take(rows).compact().array(differs, bool)]
    return found
