"""The reasons why a difference may not be the site's fault.

Readers and checks only note them. What each one excuses is for `audit.policy` to decide.
"""

from enum import Enum, auto
from typing import NamedTuple


class Reason(Enum):
    # Seen while reading a file.
    READER_SAYS = auto()
    SEED_ROUNDED = auto()
    SEED_STORED_AS_NUMBER = auto()
    OUTCOME_COLUMN_GUESSED = auto()
    OTHER_GAME_NAMED = auto()
    FILE_STOPS_IN_CELL = auto()

    # Stated by a scheme.
    DESCRIBED_ONLY = auto()
    SCHEME_SAYS = auto()
    EDGE_UNCONFIRMED = auto()
    EDGE_VARIES = auto()

    # Found by a check.
    RESULTS_ROUNDED = auto()
    OTHER_ERA_FITS = auto()
    PAYOUTS_ARE_PROFITS = auto()
    PAYOUTS_ARE_MULTIPLIERS = auto()
    OFTEN_OVERPAID = auto()
    SEED_AND_HASH_SWAPPED = auto()
    COMMITMENT_MALFORMED = auto()
    COMMITMENT_NOT_COMPUTED = auto()
    COMMITMENT_TYPED = auto()

    # Found on a chain.
    HASH_MALFORMED = auto()
    PLACED_IN_OTHER_ERA = auto()
    PLACED_IN_NO_ERA = auto()
    OTHER_SALT = auto()
    NUMBERED_OTHERWISE = auto()
    MAY_HAVE_NEW_SALT = auto()


class Doubt(NamedTuple):
    reason: Reason
    # What the wording needs, such as a column's header or a reader's own sentence.
    details: tuple[object, ...] = ()


def doubt(reason: Reason, *details: object) -> Doubt:
    return Doubt(reason, details)
