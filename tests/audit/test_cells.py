"""The column parsers against Python's own."""

from datetime import UTC, datetime
from decimal import Decimal

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pfschemes._util.text import decimal_mark, read_number
from pfschemes.histories.numbers import ABSENT, UNREADABLE, read_amounts, read_counts
from pfschemes.histories.times import TimeReader

quick = settings(derandomize=True, deadline=None, max_examples=150, database=None)


def cells(*texts):
    return np.array([text.encode() for text in texts], "S")


@quick
@given(
    st.lists(st.tuples(st.integers(0, 10**24), st.integers(0, 20)), min_size=1),
    st.sampled_from(".,"),
)
def test_amounts_are_exact(parts, mark):
    numbers = [Decimal(units).scaleb(-places) for units, places in parts]
    amounts = read_amounts(cells(*(f"{it:f}".replace(".", mark) for it in numbers)), mark)
    for row, number in enumerate(numbers):
        # Only a long run of zeros or nines is taken for a double's noise.
        if "000" not in str(number) and "999" not in str(number):
            assert amounts.exact(row) == number
        assert abs(amounts.exact(row) - number) <= number / 10**14


def test_the_noise_of_doubles_is_no_decimal_place():
    amounts = read_amounts(
        cells("0.009553499999999999", "0.30000000000000004", "0.010000000000000000"), "."
    )
    assert amounts.places.tolist() == [7, 1, 18]


@quick
@given(st.lists(st.integers(0, 10**18 - 1), min_size=1), st.sampled_from(["{}", "{}.0", " {:,} "]))
def test_counts(numbers, layout):
    assert read_counts(cells(*map(layout.format, numbers)), None).tolist() == numbers


@quick
@given(
    st.lists(st.text("0123456789.,-+e x", max_size=8), min_size=1),
    st.sampled_from([".", ",", None]),
)
def test_a_column_reads_as_its_cells_do_alone(texts, mark):
    amounts = read_amounts(cells(*texts), mark)
    for row, text in enumerate(texts):
        if amounts.places[row] >= 0:
            assert amounts.exact(row) == read_number(
                text.rstrip("ex ") if text[-3:].isalpha() else text, mark
            )


def test_absent_and_unreadable_cells():
    texts = cells("", " ", "-1", "two", "1" * 19)
    assert read_counts(texts, None).tolist() == [ABSENT, ABSENT, *[UNREADABLE] * 3]
    assert read_amounts(
        cells("0.00100000", "$1,250.5", "2 BTC", "1,234"), None
    ).places.tolist() == [8, 1, 0, UNREADABLE]


@pytest.mark.parametrize(
    ("text", "mark", "value"),
    [
        ("1.30x", None, "1.3"),
        ("47,56", None, "47.56"),
        ("1,234", ".", "1234"),
        ("1,234", ",", "1.234"),
        ("1.234,5", None, "1234.5"),
        ("1,234", None, None),
        ("1,2,3", None, None),
        ("nan", None, None),
    ],
)
def test_numbers_as_written(text, mark, value):
    assert read_number(text, mark) == (value and Decimal(value))


def test_decimal_mark():
    assert [decimal_mark(it) for it in (["1,234", "0,5"], ["1,234", "2.5"], ["1,234", "7"])] == [
        ",",
        ".",
        None,
    ]


@pytest.mark.parametrize(
    "text",
    [
        "2026-03-14T15:09:26Z",
        "2026-03-14 20:39:26+05:30",
        "14/03/2026 15:09:26",
        "3/14/26 3:09:26 PM",
        "14.03.2026 15:09:26",
        "Sat, 14 Mar 2026 15:09:26 GMT",
        "1773500966",
        "1773500966000",
    ],
)
def test_times(text):
    seconds = TimeReader().read(cells(text, ""))
    assert seconds[0] == datetime(2026, 3, 14, 15, 9, 26, tzinfo=UTC).timestamp()
    assert np.isnan(seconds[1])


def test_an_ambiguous_date_is_not_guessed():
    reader = TimeReader()
    assert np.isnan(reader.read(cells("01/02/2026 10:00"))).all()
    assert "day or the month" in reader.doubt
