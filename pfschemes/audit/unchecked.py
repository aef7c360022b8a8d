"""Findings for the rows that could not be checked at all."""

from collections.abc import Iterator, Sequence

import numpy as np

from pfschemes._util.columns import Array, groups
from pfschemes._util.row_errors import RowError
from pfschemes._util.text import counted
from pfschemes.audit.findings import FindingGroup
from pfschemes.errors import InputError, shown
from pfschemes.histories.history import History
from pfschemes.schemes.scheme import Scheme

_MOST_CAUSES = 5
_UNREADABLE = "unreadable-row"


def unreadable_rows(history: History, rows: Array) -> Iterator[FindingGroup]:
    causes = sorted(
        (found for _, found in groups(history.problems.codes[rows])), key=len, reverse=True
    )
    describe = history.problems.__getitem__
    for places in causes[:_MOST_CAUSES]:
        found = rows[places]
        summary = f"{counted(len(found), 'row')} not read: {describe(found[0])}."
        yield FindingGroup.each(_UNREADABLE, _scheme_of(history, found), summary, found, describe)
    if others := causes[_MOST_CAUSES:]:
        found = np.sort(rows[np.concatenate(others)])
        summary = f"{counted(len(found), 'more row')} not read, for other reasons."
        yield FindingGroup.each(_UNREADABLE, None, summary, found, describe)


def _scheme_of(history: History, rows: Array) -> str | None:
    names = {pair.scheme for pair in history.pairs.take(rows).compact().values}
    return names.pop() if len(names) == 1 and names <= history.schemes.keys() else None


def unknown_schemes(history: History, rows: Array) -> Iterator[FindingGroup]:
    names = history.pairs.take(rows).compact().map(lambda pair: pair.scheme).merged()
    for code, found in groups(names.codes):
        name = names.values[code]
        reason = history.unknown_schemes.get(name, f"unknown scheme {shown(name)}")
        message = f"{counted(len(found), 'bet')} not checked: {reason}"
        yield FindingGroup.single("unknown-scheme", name, message, rows[found])


def without_outcome(scheme: Scheme, failure: RowError, parts: Sequence[Array]) -> FindingGroup:
    rows = np.sort(np.concatenate(parts))
    kind = _UNREADABLE if failure.kind is InputError else "undefined-outcome"
    summary = f"{counted(len(rows), 'bet')} not recomputed: {failure.message}."
    return FindingGroup.each(kind, scheme.id, summary, rows, failure.message)


def unreadable_claims(history: History, scheme: Scheme, rows: Array) -> FindingGroup:
    def describe(row: int) -> str:
        claim = history.claims[row]
        text = claim if isinstance(claim, str) else ", ".join(claim)
        if (
            isinstance(claim, str)
            and claim.replace(",", "", 1).strip().isdigit()
            and claim[-4:-3] == ","
        ):
            return f"the comma in {shown(text)} may mark decimals or thousands; give --decimal-mark"
        return (
            f"the outcome {shown(text)} is cut short, or not in the form that {scheme.id} gives; "
            "if the result is in another column, name it with --column outcome=HEADER"
        )

    summary = f"{counted(len(rows), 'outcome')} not in a form that the scheme gives."
    return FindingGroup.each(_UNREADABLE, scheme.id, summary, rows, describe)
