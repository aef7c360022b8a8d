"""Decides what a discrepancy proves. No other module chooses a finding's level."""

from collections.abc import Iterable, Mapping
from enum import Enum
from typing import NamedTuple

from pfschemes.doubts import Doubt, Reason

FAILED, SUSPICIOUS, UNCHECKED = "failed", "suspicious", "unchecked"
_KINDS = {
    FAILED: "outcome-mismatch commitment-mismatch nonce-reused payout-mismatch chain-broken",
    SUSPICIOUS: "skipped-wins unlucky-seeds record-changed rule-differs option-conflict "
    "round-out-of-order nonce-gap nonce-repeated seed-reused",
    UNCHECKED: "inconclusive seed-not-revealed no-commitment chain-not-reached unreadable-row "
    "unknown-scheme undefined-outcome payout-unchecked",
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

_MONEY = {SHORT_PAYOUT, UNPAID_WIN}
# The discrepancies that each doubt keeps from being a failure.
EXCUSES: Mapping[Reason, set[Discrepancy]] = {
    Reason.READER_SAYS: {OUTCOME, COMMITMENT, NONCE, SHORT_PAYOUT},
    Reason.SEED_ROUNDED: {OUTCOME, COMMITMENT, NONCE},
    Reason.SEED_CELL_NOT_TEXT: {OUTCOME, COMMITMENT, NONCE},
    Reason.OUTCOME_COLUMN_GUESSED: {OUTCOME},
    Reason.COMMITMENT_COLUMN_GUESSED: {COMMITMENT},
    Reason.COLUMN_MAY_BE_PARAMETER: {OUTCOME, SHORT_PAYOUT},
    Reason.OTHER_GAME_NAMED: {OUTCOME},
    Reason.FILE_STOPS_IN_CELL: _MONEY,
    Reason.DESCRIBED_ONLY: {OUTCOME, SHORT_PAYOUT},
    Reason.SCHEME_SAYS: {OUTCOME, COMMITMENT, SHORT_PAYOUT},
    Reason.EDGE_UNCONFIRMED: {SHORT_PAYOUT},
    Reason.EDGE_VARIES: {SHORT_PAYOUT},
    Reason.SEED_AND_HASH_SWAPPED: {COMMITMENT},
    Reason.COMMITMENT_MALFORMED: {COMMITMENT},
    Reason.COMMITMENT_NEARLY_RIGHT: {COMMITMENT},
    Reason.COMMITMENT_NOT_COMPUTED: {COMMITMENT},
    Reason.COMMITMENT_TYPED: {COMMITMENT},
    Reason.COMMITMENTS_SHIFTED: {COMMITMENT},
    Reason.ANOTHER_ROW_HAS_SEED: {COMMITMENT},
    Reason.TOO_MANY_TO_REPAIR: {COMMITMENT},
    Reason.NEXT_SEED_MAY_BE_UNUSED: {COMMITMENT},
    Reason.SEED_UNPROVED: {OUTCOME},
    Reason.CLIENT_SEED_RETYPED: {OUTCOME},
    Reason.CLIENT_SEED_TYPED: {OUTCOME},
    Reason.RESULTS_ROUNDED: {OUTCOME},
    Reason.CARDS_REORDERED: {OUTCOME},
    Reason.MAY_BE_A_PART: {OUTCOME},
    Reason.SLIP_FITS: {OUTCOME, COMMITMENT},
    Reason.RESULTS_DIFFER_TOO: {NONCE},
    Reason.RESULT_IN_DOUBT: _MONEY,
    Reason.AMOUNTS_ROUNDED: {SHORT_PAYOUT},
    Reason.TOO_SMALL_TO_SHOW: _MONEY,
    Reason.SITE_UNITS_ASSUMED: {SHORT_PAYOUT},
    Reason.MAY_BE_CAPPED: {SHORT_PAYOUT},
    Reason.STATUS_UNKNOWN: _MONEY,
    Reason.FORMS_DISAGREE: _MONEY,
    Reason.PAYOUTS_ARE_PROFITS: {SHORT_PAYOUT},
    Reason.PAYOUTS_ARE_MULTIPLIERS: {SHORT_PAYOUT},
    Reason.OFTEN_OVERPAID: {SHORT_PAYOUT},
    Reason.LOSSES_PAID: _MONEY,
    Reason.HASH_MALFORMED: {OUTCOME, CHAIN},
    Reason.HASH_MAY_BE_MISTYPED: {CHAIN},
    Reason.PLACED_IN_OTHER_ERA: {OUTCOME, CHAIN},
    Reason.PLACED_IN_NO_ERA: {CHAIN},
    Reason.OTHER_SALT: {CHAIN},
    Reason.NUMBERED_OTHERWISE: {CHAIN},
    Reason.MAY_HAVE_NEW_SALT: {OUTCOME},
    Reason.CHAIN_HAS_NO_COMMITMENTS: {COMMITMENT},
}

# These say that a seed may be damaged, which bets that match on it beyond chance rule out.
DISPELLED_BY_MATCHES = {
    Reason.SEED_ROUNDED,
    Reason.SEED_CELL_NOT_TEXT,
    Reason.CLIENT_SEED_RETYPED,
    Reason.CLIENT_SEED_TYPED,
}
# These say that a recorded result may have been misread, so that no payout can be held to it.
ABOUT_THE_RECORDED_RESULT = {
    Reason.READER_SAYS,
    Reason.OUTCOME_COLUMN_GUESSED,
    Reason.COLUMN_MAY_BE_PARAMETER,
    Reason.OTHER_GAME_NAMED,
    Reason.SCHEME_SAYS,
    Reason.RESULTS_ROUNDED,
    Reason.CARDS_REORDERED,
    Reason.MAY_BE_A_PART,
}


class Ruling(NamedTuple):
    """The kind of finding, and the doubt that kept it from being a failure, if one did."""

    kind: str
    doubt: Doubt | None = None


def rule_on(
    discrepancy: Discrepancy, doubts: Iterable[Doubt | None], *, others_match: bool = False
) -> Ruling:
    """`doubts` come in the order in which a reader should hear of them.

    `others_match` says that other bets on the same seeds match beyond chance.
    """
    for found in filter(None, doubts):
        dispelled = others_match and found.reason in DISPELLED_BY_MATCHES
        if discrepancy in EXCUSES[found.reason] and not dispelled:
            return Ruling("inconclusive", found)
    return Ruling(_FAILURES[discrepancy])
