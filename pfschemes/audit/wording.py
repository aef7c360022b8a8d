"""Each doubt in words, as the end of the sentence "something differs, but ..."."""

from collections.abc import Mapping

from pfschemes.doubts import Doubt, Reason

_WORDS: Mapping[Reason, str] = {
    Reason.READER_SAYS: "{}",
    Reason.SEED_ROUNDED: "a spreadsheet has rounded a seed as if it were a number",
    Reason.SEED_STORED_AS_NUMBER: "the spreadsheet holds a seed as a number, which drops leading "
    "zeros and late digits",
    Reason.OUTCOME_COLUMN_GUESSED: "the column {} was taken for the result, but may be what the "
    "bet paid; if it is the result, add --column outcome={}",
    Reason.OTHER_GAME_NAMED: "the row's game is {}, which may not be that of {}",
    Reason.FILE_STOPS_IN_CELL: "the file stops in that very cell, so it may be cut short",
    Reason.DESCRIBED_ONLY: "the scheme is known from a description alone",
    Reason.SCHEME_SAYS: "{}",
    Reason.EDGE_UNCONFIRMED: "that rests on an assumed {0} of {1}, which no other wins confirm; "
    "give it with -p {0}=...",
    Reason.EDGE_VARIES: "that rests on an assumed {0} of {1}, which varies with the stake; "
    "give it with -p {0}=...",
    Reason.RESULTS_ROUNDED: "each is right to the places shown, so the file may have rounded them",
    Reason.PAYOUTS_ARE_PROFITS: "each is short by just its stake, so the column may hold profit, "
    "not payout",
    Reason.PAYOUTS_ARE_MULTIPLIERS: "each is the bet's multiplier, so the column may hold that, "
    "not the amount paid",
    Reason.OFTEN_OVERPAID: "more bets were far overpaid than paid in full, so a column may be "
    "misread",
    Reason.SEED_AND_HASH_SWAPPED: "the commitment hashes to the server seed, so the two have "
    "changed places; change them back, or name their columns with --column",
    Reason.COMMITMENT_MALFORMED: "the commitment is not a hash of {} hex digits; is it cut short?",
    Reason.COMMITMENT_NOT_COMPUTED: "the commitment could not be computed: {}",
    Reason.HASH_MALFORMED: "the game's hash is cut short or is not hex",
    Reason.PLACED_IN_OTHER_ERA: "its place on the chain is in the era of {}",
    Reason.MAY_HAVE_NEW_SALT: "these rounds are on no known chain, so the site may have a new salt",
}


def in_words(doubt: Doubt) -> str:
    return _WORDS[doubt.reason].format(*doubt.details).rstrip(".")


def ending(doubt: Doubt | None) -> str:
    """The end of a sentence that states a difference. Some doubts have a sentence of their own."""
    return f", but {in_words(doubt)}." if doubt and doubt.reason in _WORDS else "."
