"""The built-in formula functions. Their docstrings are the function table in the docs."""

from pfschemes.formula.functions import lists, numbers, reads
from pfschemes.formula.syntax import Function

BUILT_IN = {
    "bits": Function(reads.bits, reads=True, lazy="otherwise"),
    "fraction": Function(reads.fraction, reads=True),
    "randint": Function(reads.randint, reads=True, chooses=True),
    "pick": Function(reads.pick, reads=True, chooses=True),
    "weighted": Function(reads.weighted, reads=True, chooses=True),
    "draw": Function(reads.draw, reads=True, chooses=True),
    "shuffle": Function(reads.shuffle, reads=True, chooses=True),
    "band": Function(lists.band),
    "floor": Function(numbers.floor),
    "round": Function(numbers.round_),
    "float": Function(numbers.float_),
    "sqrt": Function(numbers.sqrt),
    "abs": Function(numbers.abs_),
    "comb": Function(numbers.comb),
    "min": Function(lists.min_),
    "max": Function(lists.max_),
    "sum": Function(lists.sum_),
    "len": Function(lists.len_),
    "range": Function(lists.range_),
    "sorted": Function(lists.sorted_),
    "join": Function(lists.join),
}
