"""The reasons why a difference may not be the site's fault.

Readers and checks only note them. What each one excuses is for `audit.policy` to decide.
"""

from enum import Enum, auto
from typing import NamedTuple


class Reason(Enum):
    # Seen while reading a file.
    READER_SAYS = auto()
    SEED_ROUNDED = auto()
    SEED_CELL_NOT_TEXT = auto()
    OUTCOME_COLUMN_GUESSED = auto()
    COMMITMENT_COLUMN_GUESSED = auto()
    COLUMN_MAY_BE_PARAMETER = auto()
    OTHER_GAME_NAMED = auto()
    FILE_STOPS_IN_CELL = auto()

    # Stated by a scheme.
    DESCRIBED_ONLY = auto()
    SCHEME_SAYS = auto()
    EDGE_UNCONFIRMED = auto()
    EDGE_VARIES = auto()

    # About a seed or its commitment.
    SEED_AND_HASH_SWAPPED = auto()
    COMMITMENT_MALFORMED = auto()
    COMMITMENT_NEARLY_RIGHT = auto()
    COMMITMENT_NOT_COMPUTED = auto()
    COMMITMENT_TYPED = auto()
    COMMITMENTS_SHIFTED = auto()
    ANOTHER_ROW_HAS_SEED = auto()
    TOO_MANY_TO_REPAIR = auto()
    NEXT_SEED_MAY_BE_UNUSED = auto()

    # About a result.
    SEED_UNPROVED = auto()
    CLIENT_SEED_RETYPED = auto()
    CLIENT_SEED_TYPED = auto()
    RESULTS_ROUNDED = auto()
    CARDS_REORDERED = auto()
    MAY_BE_A_PART = auto()
    SLIP_FITS = auto()
    RESULTS_DIFFER_TOO = auto()

    # About money.
    RESULT_IN_DOUBT = auto()
    AMOUNTS_ROUNDED = auto()
    TOO_SMALL_TO_SHOW = auto()
    SITE_UNITS_ASSUMED = auto()
    MAY_BE_CAPPED = auto()
    STATUS_UNKNOWN = auto()
    FORMS_DISAGREE = auto()
    PAYOUTS_ARE_PROFITS = auto()
    PAYOUTS_ARE_MULTIPLIERS = auto()
    OFTEN_OVERPAID = auto()
    LOSSES_PAID = auto()

    # About a round's place on its chain.
    HASH_MALFORMED = auto()
    HASH_MAY_BE_MISTYPED = auto()
    PLACED_IN_OTHER_ERA = auto()
    PLACED_IN_NO_ERA = auto()
    OTHER_SALT = auto()
    NUMBERED_OTHERWISE = auto()
    MAY_HAVE_NEW_SALT = auto()
    CHAIN_HAS_NO_COMMITMENTS = auto()


class Doubt(NamedTuple):
    reason: Reason
    # What the wording needs, such as a column's header or a reader's own sentence.
    details: tuple[object, ...] = ()


def doubt(reason: Reason, *details: object) -> Doubt:
    return Doubt(reason, details)
