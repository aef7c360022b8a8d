"""The caps that make every formula end. docs/language.md states them."""

FORMULA_LENGTH = 4_000
FORMULA_DEPTH = 60
INTEGER_BITS = 4_096
LIST_ITEMS = 10_000
LIST_DEPTH = 20
TEXT_LENGTH = 10_000
# An operation is about one pass over a column of small numbers; `costs` prices slower work.
OPERATIONS = 50_000
REREADS = 1_000
# A wider reread counts once for each this many bits.
REREAD_BITS = 32
# A rejection that accepts under one value in this many is not even tried.
HOPELESS_ODDS = 4_096
DIGESTS = 2_048
DECIMAL_PLACES = 100
