"""Each doubt in words, as the end of the sentence "something differs, but ..."."""

from collections.abc import Mapping

from pfschemes.doubts import Doubt, Reason

_WORDS: Mapping[Reason, str] = {
    Reason.READER_SAYS: "{}",
    Reason.SEED_ROUNDED: "a spreadsheet has rounded a seed as if it were a number",
    Reason.SEED_CELL_NOT_TEXT: "the spreadsheet holds a seed as a number, a date or a time, which "
    "changes it. Enter it again in a text cell",
    Reason.OUTCOME_COLUMN_GUESSED: "the column {} was taken for the result, but may be what the "
    "bet paid; if it is the result, add --column outcome={}",
    Reason.COMMITMENT_COLUMN_GUESSED: "the column {} fits no seed, so it may be the hash of "
    "something else; if it is the commitment, add --column commitment={}",
    Reason.COLUMN_MAY_BE_PARAMETER: "the column {0} was not used, and may say what {1} was set to; "
    "if it does, add --column {1}=HEADER",
    Reason.OTHER_GAME_NAMED: "the row's game is {}, which may not be that of {}",
    Reason.FILE_STOPS_IN_CELL: "the file stops in that very cell, so it may be cut short",
    Reason.DESCRIBED_ONLY: "the scheme is known from a description alone",
    Reason.SCHEME_SAYS: "{}",
    Reason.EDGE_UNCONFIRMED: "that rests on an assumed {0} of {1}, which no other wins confirm; "
    "give it with -p {0}=...",
    Reason.EDGE_VARIES: "that rests on an assumed {0} of {1}, which varies with the stake; "
    "give it with -p {0}=...",
    Reason.SEED_AND_HASH_SWAPPED: "the commitment hashes to the server seed, so the two have "
    "changed places; change them back, or name their columns with --column",
    Reason.COMMITMENT_MALFORMED: "the commitment is not a hash of {} hex digits; is it cut short?",
    Reason.COMMITMENT_NEARLY_RIGHT: "the two are nearly the same, which only a slip in copying "
    "gives. Copy the commitment again",
    Reason.COMMITMENT_NOT_COMPUTED: "the commitment could not be computed: {}",
    Reason.COMMITMENT_TYPED: "the commitment was entered by hand, and may be that of another seed, "
    "such as the next one. If it is the one that the site showed for these bets, ask the site why",
    Reason.COMMITMENTS_SHIFTED: "the seeds hash to the commitments of other rows, so the column "
    "may hold the next or the previous seed's hash",
    Reason.ANOTHER_ROW_HAS_SEED: "the seed of that commitment is given elsewhere, so this cell may "
    "be a slip. The bets were checked on the seed that fits",
    Reason.TOO_MANY_TO_REPAIR: "so many seeds fit nothing that they were not all searched for a "
    "mistyped character. Check fewer at a time",
    Reason.NEXT_SEED_MAY_BE_UNUSED: "that seed may have been replaced before any bet, or its bets "
    "may be in another export",
    Reason.SEED_UNPROVED: "nothing proves that this is the seed that the site used. Copy it again, "
    "and add its commitment",
    Reason.CLIENT_SEED_RETYPED: "no bet matches on the client seed {}, which looks as if a program "
    "has changed it. Enter it again, exactly as the site shows it",
    Reason.CLIENT_SEED_TYPED: "no bet matches on the client seed that was entered. Make sure that "
    "it is the one that the site shows for these bets",
    Reason.RESULTS_ROUNDED: "each is right to the places shown, so the file may have rounded them",
    Reason.CARDS_REORDERED: "the cards are the right ones in another order, as when they are "
    "listed hand by hand. List them in the order in which they were dealt",
    Reason.MAY_BE_A_PART: "the record does not state {0}, and may show only a part of the result; "
    "give it with -p {0}=...",
    Reason.RESULTS_DIFFER_TOO: "the two rows have different results, so one nonce may be mistyped",
    Reason.RESULT_IN_DOUBT: "that rests on the recorded result, which may have been misread",
    Reason.AMOUNTS_ROUNDED: "amounts are shown to so few places that rounding could explain it",
    Reason.TOO_SMALL_TO_SHOW: "what was due is too small for the places that the file shows",
    Reason.SITE_UNITS_ASSUMED: "it is right if the amounts are in the site's own whole units, to "
    "which it rounds. Give the amounts in those units to be sure",
    Reason.MAY_BE_CAPPED: "it is the largest win here and may be the site's maximum payout. Look "
    "that up in the site's terms",
    Reason.STATUS_UNKNOWN: "the bet's status is {}, which no bet that was paid in full has",
    Reason.FORMS_DISAGREE: "that is by its {}, while its {} is right. One of the two columns may "
    "mean something else",
    Reason.PAYOUTS_ARE_PROFITS: "each is short by just its stake, so the column may hold profit, "
    "not payout; if so, add --column profit=HEADER",
    Reason.PAYOUTS_ARE_MULTIPLIERS: "each is the bet's multiplier, so the column may hold that, "
    "not the amount paid; if so, add --column multiplier=HEADER",
    Reason.OFTEN_OVERPAID: "more bets were far overpaid than paid in full, so a column may be "
    "misread",
    Reason.LOSSES_PAID: "bets that lost by the same terms were paid as wins, so the column of "
    "targets or of sides may be misread",
    Reason.HASH_MALFORMED: "the game's hash is cut short or is not hex",
    Reason.HASH_MAY_BE_MISTYPED: "it does not give the round's result either, so it may be "
    "mistyped. Copy it again",
    Reason.PLACED_IN_OTHER_ERA: "its place on the chain is in the era of {}",
    Reason.MAY_HAVE_NEW_SALT: "these rounds are on no known chain, so the site may have a new salt",
    Reason.CHAIN_HAS_NO_COMMITMENTS: "the column may be the hash of something else",
}


def in_words(doubt: Doubt) -> str:
    return _WORDS[doubt.reason].format(*doubt.details).rstrip(".")


def ending(doubt: Doubt | None) -> str:
    """The end of a sentence that states a difference. Some doubts have a sentence of their own."""
    return f", but {in_words(doubt)}." if doubt and doubt.reason in _WORDS else "."
