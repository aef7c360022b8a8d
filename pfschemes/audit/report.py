"""The result of an audit."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from enum import Enum
from functools import cached_property
from typing import Any, NamedTuple, NoReturn

from pfschemes._util.columns import Array
from pfschemes.audit.findings import Finding, FindingGroup
from pfschemes.audit.policy import FAILED
from pfschemes.audit.recompute import explain_row
from pfschemes.histories.history import History
from pfschemes.schemes.explain import Explanation
from pfschemes.schemes.scheme import Scheme


class Verdict(Enum):
    """Compare it with a member: it has no truth value, since "not failed" is not "verified"."""

    VERIFIED = "verified"
    FAILED = "failed"
    INCOMPLETE = "incomplete"

    def __bool__(self) -> NoReturn:
        raise TypeError("a verdict is not true or false; test `verdict is Verdict.VERIFIED`")

    def __str__(self) -> str:
        return self.value


class Counts(NamedTuple):
    matched: int = 0
    mismatched: int = 0
    unchecked: int = 0

    @staticmethod
    def total(parts: Sequence["Counts"]) -> "Counts":
        return Counts(*map(sum, zip(*parts, strict=True)))


class SchemeResult(NamedTuple):
    scheme: Scheme
    outcomes: Counts
    payouts: Counts
    # For a chain: the rounds proved to lie on it, and the links between rows that hold.
    anchored: int | None = None
    links: int | None = None


class LuckTest(NamedTuple):
    """Wins against those that honest seeds would give, for the bets played or the ones missing."""

    kind: str
    site: str
    bets: int
    wins: int
    expected_wins: float
    p_value: float
    # The p-value under which this is a finding.
    threshold: float
    # The least difference in wins that it would notice four times in five.
    detectable_wins: float
    message: str


@dataclass(frozen=True, repr=False)
class Report:
    """`outcomes` counts bets, `commitments` server seeds, and `payouts` bets that state one."""

    history: History
    bets: int
    duplicates: int
    outcomes: Counts
    commitments: Counts
    payouts: Counts
    schemes: Sequence[SchemeResult]
    groups: Sequence[FindingGroup]
    statistics: Sequence[LuckTest]
    shortfall: Mapping[str, Decimal]
    notes: Sequence[str]
    # The range of nonces of each seed pair.
    seed_pairs: Callable[[], Iterator[dict[str, Any]]]
    # What each row was paid, where a bet rule covered it; NaN for the rest.
    paid: Array
    # What each false result or short payout cost, by row.
    owed: Mapping[int, Decimal]
    # "results" if the money was left out on purpose.
    only: str | None = None

    def __repr__(self) -> str:
        return f"<Report {self.verdict}: {self.bets} bets>"

    def __bool__(self) -> NoReturn:
        raise TypeError("a report is not true or false; test `report.verdict is Verdict.VERIFIED`")

    @property
    def verdict(self) -> Verdict:
        if any(group.level == FAILED for group in self.groups):
            return Verdict.FAILED
        proved = not self.groups and self.outcomes.matched == self.bets > 0
        return Verdict.VERIFIED if proved else Verdict.INCOMPLETE

    @property
    def out_of_scope(self) -> int:
        """The bets that make no claim of fairness. `bets` leaves them out."""
        return self.history.out_of_scope

    @property
    def exit_code(self) -> int:
        return {Verdict.VERIFIED: 0, Verdict.FAILED: 1, Verdict.INCOMPLETE: 3}[self.verdict]

    @cached_property
    def findings(self) -> list[Finding]:
        """Every finding, the gravest first."""
        return list(self.each_finding())

    def each_finding(self) -> Iterator[Finding]:
        for group in self.groups:
            yield from group.findings(self.history)

    def explain(self, row: int) -> Explanation | None:
        """The working of one row of the histories, counted from 0; None if it lacks an input."""
        nonce = int(self.history.nonces[row])
        return explain_row(self.history, row, nonce if nonce >= 0 else None)

    def as_dict(self) -> dict[str, Any]:
        return {
            name: list(value) if isinstance(value, Iterator) else value
            for name, value in self.fields().items()
        }

    def fields(self) -> dict[str, Any]:
        """As `as_dict`, but the lists that grow with the history are iterators."""
        return {
            "verdict": self.verdict.value,
            "bets": self.bets,
            "outcomes": self.outcomes._asdict(),
            "commitments": self.commitments._asdict(),
            "payouts": self.payouts._asdict(),
            "findings": map(Finding.as_dict, self.each_finding()),
            "shortfall": {currency: f"{amount:f}" for currency, amount in self.shortfall.items()},
            "duplicates": self.duplicates,
            "out_of_scope": self.out_of_scope,
            "only": self.only,
            "unused_columns": dict(self.history.unused_columns),
            "schemes": list(map(_scheme_fields, self.schemes)),
            "statistics": [test._asdict() for test in self.statistics],
            "seed_pairs": self.seed_pairs(),
            "notes": list(self.notes),
        }


def _scheme_fields(result: SchemeResult) -> dict[str, Any]:
    scheme = result.scheme
    chain = {"anchored": result.anchored, "links": result.links}
    return {
        "id": scheme.id,
        "title": scheme.title,
        "site": scheme.site,
        "evidence": scheme.evidence,
        "outcomes": result.outcomes._asdict(),
        "payouts": result.payouts._asdict(),
        **({"chain": chain} if scheme.chain else {}),
    }
