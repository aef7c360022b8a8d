"""What a check finds."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any

import numpy as np

from pfschemes._util.columns import Array
from pfschemes.audit.policy import LEVELS
from pfschemes.doubts import Doubt, Reason, doubt
from pfschemes.histories.history import History
from pfschemes.schemes.scheme import Scheme

_AT_A_TIME = 10_000


@dataclass(frozen=True)
class Finding:
    """One thing that is wrong, odd or unproved. `bets` is how many bets it speaks for."""

    kind: str
    level: str
    message: str
    scheme: str | None
    file: str
    line: int
    nonce: int | None = None
    bet_id: str | None = None
    bets: int = 1
    # The bet's time in UTC, and the workbook's sheet, where the record has them.
    time: str | None = None
    sheet: str | None = None
    details: Mapping[str, Any] = field(default_factory=dict)
    # The message less any diagnosis, for a report that gives that once for a whole group.
    fact: str = ""

    def as_dict(self) -> dict[str, Any]:
        fields = {
            name: value for name, value in vars(self).items() if name not in ("details", "fact")
        }
        return {**fields, **self.details}


# Gives, for some of a group's findings by their places in it, the fields that differ among them:
# always "message", and perhaps "nonce", "bets" and details.
Describer = Callable[[slice], Sequence[dict[str, Any]]]
# A message for all rows, or a function that gives one row's message or all its fields.
RowFact = str | Callable[[int], str | dict[str, Any]]


@dataclass(frozen=True)
class FindingGroup:
    """Findings of one kind and cause, one at each of `rows`. Each is worded only when asked for."""

    kind: str
    scheme: str | None
    summary: str
    rows: Array
    describe: Describer
    # An innocent explanation that fits, and the command that checks the bets by it.
    diagnosis: str | None = None
    command: str | None = None

    @staticmethod
    def single(
        kind: str, scheme: str | None, message: str, rows: Array, **details: Any
    ) -> "FindingGroup":
        """One finding that speaks for all of `rows`."""
        fields = {"message": message, "bets": len(rows), **details}
        return FindingGroup(kind, scheme, message, rows[:1], lambda part: [dict(fields)][part])

    @staticmethod
    def each(
        kind: str, scheme: str | None, summary: str, rows: Array, fact: RowFact, *lead: str | None
    ) -> "FindingGroup":
        """A finding at each row. `lead` is any diagnosis, and its command."""

        def describe(part: slice) -> list[dict[str, Any]]:
            facts = (fact if isinstance(fact, str) else fact(row) for row in rows[part].tolist())
            return [{"message": own} if isinstance(own, str) else own for own in facts]

        return FindingGroup(kind, scheme, summary, rows, describe, *lead)

    @property
    def level(self) -> str:
        return LEVELS[self.kind]

    def findings(self, history: History, most: int | None = None) -> Iterator[Finding]:
        count = len(self.rows) if most is None else min(most, len(self.rows))
        for start in range(0, count, _AT_A_TIME):
            part = slice(start, min(start + _AT_A_TIME, count))
            for row, fields in zip(self.rows[part].tolist(), self.describe(part), strict=True):
                nonce = fields.pop("nonce", int(history.nonces[row]))
                fact = message = fields.pop("message")
                if self.diagnosis:
                    message = (
                        f"{self.diagnosis} As recorded, {fact} To check it that way: {self.command}"
                    )
                yield Finding(
                    self.kind,
                    self.level,
                    message,
                    self.scheme,
                    history.files[row],
                    int(history.lines[row]),
                    None if nonce is None or nonce < 0 else nonce,
                    history.ids.text(row),
                    fields.pop("bets", 1),
                    _iso(history.times[row]),
                    history.sheets[row] or None,
                    fields,
                    fact,
                )


def _iso(seconds: float) -> str | None:
    return (
        None if np.isnan(seconds) else f"{datetime.fromtimestamp(seconds, UTC):%Y-%m-%dT%H:%M:%SZ}"
    )


def first_rows(codes: Array, rows: Array, count: int) -> Array:
    """For each code below `count`, the first of `rows` that has it, or -1."""
    first = np.full(count, -1)
    first[codes[rows[::-1]]] = rows[::-1]
    return first


def scheme_doubts(scheme: Scheme) -> tuple[Doubt, ...]:
    """The doubts that hang over every bet of a scheme."""
    return (doubt(Reason.DESCRIBED_ONLY),) if scheme.evidence == "documented" else ()


def diagnosis_fields(
    correction: str, explanation: str | None, command: str | None, is_sure: bool = True
) -> dict[str, Any]:
    fields = {"correction": correction, "explanation": explanation, "command": command}
    return {"diagnosis": {**fields, "sure": is_sure}}
