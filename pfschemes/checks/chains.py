"""Findings about the rounds of a hash chain."""

from typing import NamedTuple

from pfschemes.chains.rounds import check_rounds
from pfschemes.checks.findings import FindingGroup, each_row
from pfschemes.columns import Array
from pfschemes.histories.decimals import UNREADABLE
from pfschemes.histories.history import History, Setup
from pfschemes.numerals import counted
from pfschemes.progress import Progress
from pfschemes.schemes.catalogue import Catalogue
from pfschemes.schemes.scheme import Scheme

# A new salt changes nearly every result; crash games still agree on a few by chance.
_FEWEST_RESEEDED, _SHARE_RESEEDED = 3, 0.8


class ChainResult(NamedTuple):
    anchored: int
    links: int
    groups: list[FindingGroup]
    # Reasons why some rows' differing outcomes prove nothing.
    doubts: dict[str, Array]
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
    setups = history.setups.take(rows).tolist()
    check = check_rounds(
        scheme,
        [setup.server_seed for setup in setups],
        [game if game >= 0 else None for game in history.games[rows].tolist()],
        [setup.client_seed or None for setup in setups],
        max_steps=max_steps,
        progress=progress,
        catalogue=catalogue,
    )
    groups = []
    for kind, places, message in check.problems:
        found = rows[places]
        if kind == "chain-broken":
            describe = each_row(found, lambda _, message=message: message)  # type: ignore[misc]
            groups.append(
                FindingGroup(
                    kind, scheme.id, f"{counted(len(found), 'round')}: {message}", found, describe
                )
            )
        else:
            groups.append(
                FindingGroup.single(
                    kind, scheme.id, f"{counted(len(found), 'round')}: {message}", found
                )
            )
    if len(salted := _with_other_salt(history, scheme, rows)):
        message = f"{counted(len(salted), 'round')}: the salt given is not that of {scheme.id}"
        groups.append(FindingGroup.single("inconclusive", scheme.id, message, salted))
    notes = list(check.notes)
    if unread := int((history.games[rows] == UNREADABLE).sum()):
        notes.append(
            f"{scheme.id}: the game of {counted(unread, 'round')} is not a plain number, so it "
            "was not compared with the round's place on the chain."
        )
    doubts = {
        f"its place on the chain is in the era of {era}": rows[it]
        for era, it in check.other_era.items()
    }
    adrift = ~check.anchored
    if (
        adrift.sum() >= _FEWEST_RESEEDED
        and differs[adrift].mean() >= _SHARE_RESEEDED
        and max_steps != 0
    ):
        doubts = {
            "these rounds are on no known chain, so the site may have a new salt": rows[adrift],
            **doubts,
        }
    doubts["the game's hash is cut short or is not hex"] = rows[check.malformed]
    return ChainResult(int(check.anchored.sum()), check.links, groups, doubts, notes)


def _with_other_salt(history: History, scheme: Scheme, rows: Array) -> Array:
    """Where the salt is a constant of the scheme, no result would show that a row has another."""
    if "client_seed" in scheme.inputs or "salt" not in scheme.constants:
        return rows[:0]
    allowed = "", str(scheme.constants["salt"]).lower().removeprefix("0x")

    def differs(setup: Setup) -> bool:
        return setup.client_seed.strip().lower().removeprefix("0x") not in allowed

    found: Array = rows[history.setups.take(rows).compact().array(differs, bool)]
    return found
