"""Random formulas: mostly of the right types, so that they get past the first operator."""

import random

CONSTANTS = {
    "deck": ["2C", "3D", "AS", "KH", "10"],
    "pays": [0, 0.5, 2, 1.25, 1000],
    "huge": [2**70, -(2**63), 5],
    "rows": [["a", 3], ["b", 0], ["c", 4]],
    "bands": [[0, 1.5], [3, 2], [100, 7]],
    "table": {"0": 1, "1": 2.5, "2": 3, "AS": 11},
    "nested": {"0": [1, 2], "1": [3, 4]},
}
_LEAVES = {
    "I": "0|1|2|3|7|52|(-1)|255|2**31|2**53|2**63|(-2**63)|2**64|2**200|2**4000|a|b|wide|True",
    "D": "0.0|0.5|0.99|(-1.5)|1e-9|1e15|1e308|2.675|f|f|f",
    "T": '"a"|""|"AS"|card|card',
    "L": "[]|range(5)|pays|huge|hand|hand",
    "S": "0|1|2|3|5",
}
_RULES = {
    "I": (
        "({I} + {I})|({I} - {I})|({I} * {I})|({I} // {I})|({I} % {I})"
        "|({I} ** {S})|(-{I})|(2 ** {I})"
        "|abs({I})|floor({D})|round({D})|round({I}, digits=2)|comb({I}, {S})|len({L})|len({T})"
        "|({I} if {B} else {I})|min({I}, {I})|max([{I}, {I}, {I}])|({I} or {I})|({I} and {I})|{B}"
        "|huge[{I}]|[{I}, {I}][{I} % 2]|sum([{B} for i in {L}])|nested[{I} % 3][{I} % 2]"
    ),
    "D": (
        "({D} + {D})|({D} - {I})|({I} * {D})|({I} / {I})|({D} / {D})"
        "|({D} % {D})|({D} // {I})|(-{D})"
        '|floor({D}, {S})|round({D}, {S})|round({D}, digits=3, ties="even")|sqrt({D})|float({I})'
        "|({D} if {B} else {I})|max({D}, {I})|pays[{I}]"
        "|band(bands, {D})|band(bands, {I})|table[{I}]"
        "|table[{T}]|table[{D}]|sum({L})|min({L})|{L}[{I}]|({D} ** {S})|abs({D})"
    ),
    "B": (
        "({I} < {I})|({I} == {I})|({D} >= {I})|({D} != {D})|({T} == {T})|({T} < {T})|({I} in {L})"
        "|({T} not in deck)|({I} in table)|(not {I})|(not {T})"
        "|({B} and {B})|({B} or {B})|({L} == {L})"
    ),
    "T": (
        "deck[{I}]|deck[{I} % 5]|join([{T}, {I}])|({T} if {B} else {T})|({T} if {B} else {I})"
        "|max({T}, {T})|sorted([{T}, {T}])[0]|({T} or {T})"
    ),
    "L": (
        "[{I}, {I}]|[{D}, {I}, {I}]|sorted({L})|[i * {I} for i in {L}]|range({S})|nested[{I} % 2]"
        "|([{I}, {D}] if {B} else [{I}, {I}])|[i + j for i in {L} for j in {L}]"
    ),
}
_READS = {
    "I": (
        "bits(3)|bits(63)|bits(64)|bits(130)|bits(5, below={I})"
        "|bits(70, below=2**69)|bits(4, below={D})"
        "|bits(60, below=2**57, otherwise={S})|bits(9, at={I})|bits(66, at={I} % 300)|randint({I})"
        "|pick(huge)|randint(10)"
    ),
    "D": "fraction()|fraction(52)|fraction(64, at=8)|pick(pays)",
    "T": "pick(deck)|weighted(rows)",
    "L": 'draw({L}, {S})|shuffle({L}, start="back")|shuffle(range(9), {S}, start="front")',
}
STEPS = {
    "a": "bits(2)",
    "b": "bits(40) - 2**39",
    "wide": "bits(64)",
    "f": "fraction()",
    "card": "pick(deck)",
    "hand": "draw(range(6), 3)",
}


class _Filler:
    def __init__(self, chance, depth, reads):
        self.chance, self.depth, self.reads = chance, depth, reads

    def __getitem__(self, kind):
        chance = self.chance
        if chance.random() < 0.03:
            kind = chance.choice("IDBTL")
        if kind == "S" or (kind != "B" and (self.depth <= 0 or chance.random() < 0.2)):
            return chance.choice(_LEAVES[kind].split("|"))
        reading = self.reads and kind in _READS and chance.random() < 0.2
        rule = chance.choice((_READS if reading else _RULES)[kind].split("|"))
        return rule.format_map(_Filler(chance, self.depth - 1, self.reads))


def formula(seed, *, reads=True):
    chance = random.Random(seed)
    return _Filler(chance, chance.randint(1, 4), reads)[chance.choice("IIDDBTL")]
