"""The evaluator against plain Python, on columns and on values that the batch shares."""

import math
import operator
import random
from decimal import ROUND_FLOOR, ROUND_HALF_EVEN, Context, Decimal
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from formula.harness import calculate, column, decimal
from pfschemes import PfschemesError

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=40)
EDGES = [
    sign * 2**bits + step
    for bits in (0, 31, 32, 53, 62, 63, 64)
    for step in (-1, 0, 1)
    for sign in (1, -1)
]
integers = st.sampled_from(EDGES) | st.integers(-100, 100) | st.integers(-(2**300), 2**300)
doubles = st.floats(-1e30, 1e30) | st.integers(-(10**6), 10**6).map(lambda n: n / 1000)
OPERATORS = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "//": operator.floordiv,
    "%": operator.mod,
    "<": operator.lt,
    "==": operator.eq,
    ">=": operator.ge,
}


def pairs(first, second):
    return st.lists(st.tuples(first, second), min_size=1, max_size=5)


def assert_agrees(text, plain, rows, **mode):
    """Whichever of a and b is a column, each row is what `plain` gives."""

    def expected(a, b):
        try:
            return plain(a, b)
        except ZeroDivisionError:
            return None

    left, right = zip(*rows, strict=True)
    a, b = rows[0]
    assert calculate(text, a=column(left), b=column(right), **mode) == [
        expected(*row) for row in rows
    ]
    assert calculate(text, a=column(left), b=b, **mode) == [expected(value, b) for value in left]
    assert calculate(text, a=a, b=column(right), **mode) == [expected(a, value) for value in right]
    assert calculate(text, a=a, b=b, **mode) == [expected(a, b)]


@seeded
@given(pairs(integers, integers))
def test_integers_are_exact_at_any_size(rows):
    for symbol, plain in OPERATORS.items():
        assert_agrees(f"a {symbol} b", plain, rows)
    assert_agrees("-a + abs(b)", lambda a, b: -a + abs(b), rows)
    assert_agrees("min(a, b) - max([a, b])", lambda a, b: -abs(a - b), rows)
    assert_agrees("sorted([a, b, 0])", lambda a, b: sorted([a, b, 0]), rows)
    assert_agrees("a if a > b else b * b", lambda a, b: a if a > b else b * b, rows)
    assert_agrees("a and b or 7", lambda a, b: (a and b) or 7, rows)


@seeded
@given(pairs(st.integers(0, 300), st.integers(0, 60)))
def test_powers_and_combinations(rows):
    assert_agrees("(a - 150) ** b", lambda a, b: (a - 150) ** b, rows)
    assert_agrees("comb(a, b)", math.comb, rows)


@seeded
@given(pairs(doubles, doubles.filter(lambda x: abs(x) > 1e-30)))
def test_doubles_are_never_reordered_or_fused(rows):
    assert_agrees("a * b + a - b", lambda a, b: a * b + a - b, rows)
    assert_agrees("a / b * 100", lambda a, b: a / b * 100, rows)
    assert_agrees("sum([a, b, -a])", lambda a, b: a + b - a, rows)
    assert_agrees("a % b", math.fmod, rows)
    assert_agrees("sqrt(abs(a))", lambda a, b: math.sqrt(abs(a)), rows)


@seeded
@given(pairs(integers, integers.filter(bool)))
def test_an_integer_is_rounded_to_a_double_before_it_meets_one(rows):
    assert_agrees("a / b", lambda a, b: float(a) / float(b), rows)
    assert_agrees("a * 0.99 + b", lambda a, b: float(a) * 0.99 + float(b), rows)
    assert_agrees("a == float(b)", lambda a, b: float(a) == float(b), rows)


def rounded(x, exponent, ties):
    """By `Decimal`, where a tie that goes up is the floor of half a unit more."""
    wide, unit = Context(prec=2000), Decimal(1).scaleb(exponent)
    if ties == "even":
        return Decimal(x).quantize(unit, ROUND_HALF_EVEN, wide)
    return wide.add(Decimal(x), unit / 2).quantize(unit, ROUND_FLOOR, wide)


@pytest.mark.parametrize("ties", ["up", "even"])
@seeded
@given(
    st.lists(doubles | st.integers(-999, 999).map(lambda n: n / 8), min_size=1), st.integers(0, 25)
)
def test_round_takes_the_exact_value_of_a_double(ties, values, places):
    rows = [(x, 0) for x in values]
    assert_agrees(f'round(a, ties="{ties}")', lambda a, _: int(rounded(a, 0, ties)), rows)
    assert_agrees(
        f'round(a, {places}, ties="{ties}")', lambda a, _: float(rounded(a, -places, ties)), rows
    )
    assert_agrees(
        f'round(a, digits={places + 1}, ties="{ties}")',
        lambda a, _: float(rounded(a, Decimal(a).adjusted() - places, ties)),
        rows,
    )


@seeded
@given(pairs(doubles, st.just(0)), st.integers(0, 12))
def test_floor_to_places_is_done_in_doubles(rows, places):
    scale = 10.0**places
    assert_agrees("floor(a)", lambda a, _: math.floor(a), rows)
    assert_agrees(f"floor(a, {places})", lambda a, _: math.floor(a * scale) / scale, rows)


@seeded
@given(pairs(doubles.filter(lambda x: x == 0 or abs(x) > 1e-30), st.integers(-(10**20), 10**20)))
def test_exact_formulas_read_a_double_as_its_shortest_decimal(rows):
    def check(text, plain):
        assert_agrees(text, lambda a, b: plain(decimal(a), b), rows, exact=True)

    for symbol, plain in {**OPERATORS, "/": operator.truediv}.items():
        check(f"a {symbol} b", plain)
    check("(1 - 0.01) * b / a", lambda a, b: Fraction(99, 100) * b / a)
    check("floor(a * b / 3, 8)", lambda a, b: Fraction(math.floor(a * b / 3 * 10**8), 10**8))
    check('round(a / 4, 3, ties="even")', lambda a, b: round(a / 4, 3))
    check("round(a)", lambda a, b: math.floor(a + Fraction(1, 2)))
    check("max(a / 7, b) + a ** 2", lambda a, b: max(a / 7, b) + a**2)


@pytest.mark.parametrize(
    ("text", "in_doubles", "exactly"),
    [
        ("floor(1.16, 2)", 1.15, Fraction("1.16")),
        ("round(1.005, 2)", 1.0, Fraction("1.01")),
        ("round(-2.5)", -2, -2),
        ('round(2.5, ties="even")', 2, 2),
        ("round(1250, digits=2)", 1300, 1300),
        ("0.1 + 0.2 == 0.3", False, True),
        ("2**53 + 1 == 2**53 + 0.0", True, False),
        ("-7.5 % 2", -1.5, Fraction(1, 2)),
    ],
)
def test_where_doubles_and_exact_fractions_part(text, in_doubles, exactly):
    assert calculate(text) == [in_doubles]
    assert calculate(text, exact=True) == [exactly]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("10 // x", [None, 10, 5]),
        ("0 if x == 0 else 10 // x", [0, 10, 5]),
        ("x and 10 % x", [0, 0, 0]),
        ("[7, 8][x]", [7, 8, None]),
        ("[7, 8][x - 1]", [None, 7, 8]),
        ("floor(1 / x)", [None, 1, 0]),
        ("2 ** (x - 1)", [None, 1, 2]),
        ("2 ** (x * 3000) > 0", [True, True, None]),
        ("band([[1, 5], [2, 6]], x)", [None, 5, 6]),
        ("table[x]", ["a", "b", None]),
    ],
)
def test_only_the_row_at_fault_is_undefined(text, expected):
    assert calculate(text, x=column([0, 1, 2]), table={"0": "a", "1": "b"}) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("table[4 / 2]", "two"),
        ("table[1.5]", "half"),
        ("table[1 < 2]", "yes"),
        ("2.0 in table", True),
        ("join([1 < 2, 0, 'x'])", "10x"),
        ("sorted([2**53 + 1, 0.5])", [0.5, 2**53 + 1]),
        ("[i * j for i in range(1, 3) for j in range(i, 6, 2)]", [1, 3, 5, 4, 8]),
        ("1 +  # a comment must not swallow the next line\n 2", 3),
    ],
)
def test_tables_text_and_loops(text, expected):
    assert calculate(text, table={"2": "two", "1.5": "half", "true": "yes"}) == [expected]


def test_of_equal_minimums_the_first_band_wins():
    rows = [[5, "first"], [0, "low"], [5, "second"]]
    for x in (column([4, 5]), column([4.5, 5.0])):
        assert calculate("band(rows, x)", rows=rows, x=x) == ["low", "first"]


@pytest.mark.parametrize("bound", [128, 129, 2**62])
def test_sorted_on_a_batch_large_enough_to_sort_by_whole_columns(bound):
    chance = random.Random(bound)
    choices = [-bound, -1, 0, 1, 5, bound - 1]
    bets = [chance.choices(choices, k=5) for _ in range(400)]
    columns = {name: column(values) for name, *values in zip("abcde", *bets, strict=True)}
    assert calculate("sorted([a, b, c, d, e])", **columns) == list(map(sorted, bets))


def test_sorted_refuses_to_round_exact_fractions():
    with pytest.raises(PfschemesError, match="exact fractions"):
        calculate("sorted([1 / 3, 1])", exact=True)
