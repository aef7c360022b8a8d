"""Decides what a discrepancy proves. No other module chooses a finding's level."""

from collections.abc import Iterable, Mapping
from enum import Enum
from typing import NamedTuple

from pfschemes.doubts import Doubt, Reason

FAILED, SUSPICIOUS, UNCHECKED = "failed", "suspicious", "unchecked"
_KINDS = {
    FAILED: "outcome-mismatch commitment-mismatch nonce-reused payout-mismatch chain-broken",
    SUSPICIOUS: "skipped-wins unlucky-seeds nonce-gap nonce-repeated seed-reused",
    UNCHECKED: "inconclusive seed-not-revealed no-commitment chain-not-reached unreadable-row "
    "unknown-scheme undefined-outcome",
}
# The level of each kind of finding, the gravest first.
LEVELS = {kind: level for level, kinds in _KINDS.items() for kind in kinds.split()}


class Discrepancy(Enum):
    """What a record can contradict."""

    OUTCOME = "outcome"
    COMMITMENT = "commitment"
    NONCE = "nonce"
    SHORT_PAYOUT = "short payout"
    UNPAID_WIN = "unpaid win"
    CHAIN = "chain"


OUTCOME, COMMITMENT, NONCE, SHORT_PAYOUT, UNPAID_WIN, CHAIN = Discrepancy

# The finding that each is when nothing excuses it.
_FAILURES = {
    OUTCOME: "outcome-mismatch",
    COMMITMENT: "commitment-mismatch",
    NONCE: "nonce-reused",
    SHORT_PAYOUT: "payout-mismatch",
    UNPAID_WIN: "payout-mismatch",
    CHAIN: "chain-broken",
}

# The discrepancies that each doubt keeps from being a failure.
EXCUSES: Mapping[Reason, set[Discrepancy]] = {
    Reason.READER_SAYS: {OUTCOME, COMMITMENT, NONCE, SHORT_PAYOUT},
    Reason.SEED_ROUNDED: {OUTCOME, COMMITMENT, NONCE, SHORT_PAYOUT},
    Reason.SEED_STORED_AS_NUMBER: {OUTCOME, COMMITMENT, NONCE, SHORT_PAYOUT},
    Reason.OUTCOME_COLUMN_GUESSED: {OUTCOME},
    Reason.OTHER_GAME_NAMED: {OUTCOME},
    Reason.FILE_STOPS_IN_CELL: {SHORT_PAYOUT, UNPAID_WIN},
    Reason.DESCRIBED_ONLY: {OUTCOME, SHORT_PAYOUT},
    Reason.SCHEME_SAYS: {OUTCOME, COMMITMENT, SHORT_PAYOUT},
    Reason.EDGE_UNCONFIRMED: {SHORT_PAYOUT},
    Reason.EDGE_VARIES: {SHORT_PAYOUT},
    Reason.RESULTS_ROUNDED: {OUTCOME},
    Reason.OTHER_ERA_FITS: {OUTCOME},
    Reason.PAYOUTS_ARE_PROFITS: {SHORT_PAYOUT},
    Reason.PAYOUTS_ARE_MULTIPLIERS: {SHORT_PAYOUT},
    Reason.OFTEN_OVERPAID: {SHORT_PAYOUT},
    Reason.SEED_AND_HASH_SWAPPED: {COMMITMENT},
    Reason.COMMITMENT_MALFORMED: {COMMITMENT},
    Reason.COMMITMENT_NOT_COMPUTED: {COMMITMENT},
    Reason.COMMITMENT_TYPED: {COMMITMENT},
    Reason.HASH_MALFORMED: {OUTCOME, CHAIN},
    Reason.PLACED_IN_OTHER_ERA: {OUTCOME, CHAIN},
    Reason.PLACED_IN_NO_ERA: {CHAIN},
    Reason.OTHER_SALT: {CHAIN},
    Reason.NUMBERED_OTHERWISE: {CHAIN},
    Reason.MAY_HAVE_NEW_SALT: {OUTCOME},
}


class Ruling(NamedTuple):
    """The kind of finding, and the doubt that kept it from being a failure, if one did."""

    kind: str
    doubt: Doubt | None = None


def rule_on(discrepancy: Discrepancy, doubts: Iterable[Doubt | None]) -> Ruling:
    """`doubts` come in the order in which a reader should hear of them."""
    for found in doubts:
        if found and discrepancy in EXCUSES[found.reason]:
            return Ruling("inconclusive", found)
    return Ruling(_FAILURES[discrepancy])
