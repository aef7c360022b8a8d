"""Reads and choices against a stream of bits that is read by hand, one bet at a time."""

import itertools
import random

import pytest

from formula.harness import CLIENT, ONE_DIGEST, SERVER, Bits, EndedError, by_hand, rolls, scheme
from pfschemes import UndefinedOutcomeError

WIDTHS = [1, 3, 7, 8, 20, 32, 52, 57, 63, 64, 65, 128, 300]


@pytest.mark.parametrize("seed", range(12))
def test_reads_of_any_width_with_and_without_rejection(seed):
    chance = random.Random(seed)
    widths = chance.choices(WIDTHS, k=6)
    reads = [
        (width, chance.choice([None, chance.randint(2**width // 3 + 1, 2**width)]))
        for width in widths
    ]
    calls = [
        f"bits({width}, below={below})" if below else f"bits({width})" for width, below in reads
    ]
    expected = by_hand(lambda bits: [bits.read(*read) for read in reads], 30, cursors=range(60))
    assert rolls(f"[{', '.join(calls)}]", 30) == expected


@pytest.mark.parametrize("width", WIDTHS[:-1])
def test_a_read_at_a_place_leaves_the_position_alone(width):
    def plain(bits):
        return [bits.at(bits.read(8), width), bits.at(5, width), bits.read(4)]

    outcome = f"[bits({width}, at=bits(8)), bits({width}, at=5), bits(4)]"
    assert rolls(outcome, message=ONE_DIGEST) == by_hand(plain, cursors=None)


def test_each_row_may_have_its_own_bound():
    expected = by_hand(lambda bits: [bits.read(6, bits.read(4) + 20), bits.read(8)])
    assert rolls("[bits(6, below=bits(4) + 20), bits(8)]") == expected


def test_a_stream_that_ends_leaves_the_bet_undefined_or_gives_otherwise():
    expected = by_hand(lambda bits: bits.read(60, 2**58), cursors=None)
    assert None in expected
    assert rolls("bits(60, below=2**58)", message=ONE_DIGEST) == expected
    replaced = [-1 if value is None else value for value in expected]
    assert rolls("bits(60, below=2**58, otherwise=-1)", message=ONE_DIGEST) == replaced


def test_a_rejection_that_never_ends_is_undefined():
    with pytest.raises(UndefinedOutcomeError, match="rejection does not end"):
        scheme("bits(8, below=0)").roll(SERVER, CLIENT, 0)


def test_a_rare_value_is_still_waited_for():
    def plain(bits):
        value = bits.read(8, 1)
        if bits.position > 8 * 1002:
            raise EndedError
        return value + bits.read(8)

    assert rolls("bits(8, below=1) + bits(8)", 10) == by_hand(plain, 10, cursors=range(80))


def test_fractions():
    expected = by_hand(lambda bits: [bits.read(n) / 2**n for n in (32, 52, 64)])
    assert rolls("[fraction(), fraction(52), fraction(64)]") == expected


def test_the_cursor_starts_and_steps_as_told():
    expected = by_hand(lambda bits: [bits.read(200), bits.read(400)], cursors=[5, 9, 13])
    assert rolls("[bits(200), bits(400)]", cursor={"start": 5, "step": 4}) == expected


def test_with_a_digest_for_each_choice_other_reads_use_the_current_one():
    def plain(nonce):
        first, second = Bits(nonce, [1]), Bits(nonce, [2])
        return [first.randint(100), first.read(8), second.randint(100)]

    outcome, cursor = "[randint(100), bits(8), randint(100)]", {"per": "choice", "start": 1}
    assert rolls(outcome, cursor=cursor) == [plain(nonce) for nonce in range(50)]


@pytest.mark.parametrize(
    ("size", "count"), [(1, 1), (5, 0), (25, 24), (52, 52), (127, 9), (300, 40)]
)
def test_draw_and_shuffle(size, count):
    def draw(bits):
        items = list(range(size))
        return [items.pop(bits.randint(len(items))) for _ in range(count)]

    def swapped(swaps):
        items = list(range(size))
        for i, j in swaps:
            items[i], items[j] = items[j], items[i]
        return items[:count]

    def front(bits):
        return swapped((i, i + bits.randint(size - i)) for i in range(count))

    def back(bits):
        return swapped((i, bits.randint(i + 1)) for i in range(size - 1, 0, -1))

    assert rolls(f"draw(range({size}), {count})", 20) == by_hand(draw, 20)
    assert rolls(f'shuffle(range({size}), {count}, start="front")', 20) == by_hand(front, 20)
    assert rolls(f'shuffle(range({size}), {count}, start="back")', 20) == by_hand(back, 20)


def test_choices_go_through_the_schemes_own_randint():
    def plain(bits):
        items = ["a", "b", "c", "d", "e"]
        return [items.pop(bits.read(8, 256 // n * n) % n) for n in (5, 4, 3)]

    keys = {"randint": "bits(8, below=256 // n * n) % n", "constants": {"items": list("abcde")}}
    assert rolls("draw(items, 3)", 400, **keys) == by_hand(plain, 400, cursors=[0])


def test_weighted_pick_and_band():
    rows = [["a", 1], ["never", 0], ["b", 3], ["c", 2]]
    totals = list(itertools.accumulate(weight for _, weight in rows))

    def plain(bits):
        point = bits.randint(totals[-1])
        chosen = next(row[0] for row, total in zip(rows, totals, strict=True) if total > point)
        return [chosen, *rows[bits.randint(4)], 9 if bits.read(32) / 2**32 >= 0.25 else 3]

    outcome = "[weighted(rows), pick(rows), band([[0.25, 9], [0, 3]], fraction())]"
    assert rolls(outcome, constants={"rows": rows}) == by_hand(plain)


def test_a_table_may_hold_integers_of_any_size():
    table = [2**70, -(2**63), 5]
    found = rolls("pick(table)", constants={"table": table})
    assert found == by_hand(lambda bits: table[bits.randint(3)])
    assert set(map(type, found)) == {int}


def test_steps_run_once_each_in_order():
    def plain(bits):
        first, second = bits.read(8), bits.read(8)
        return [second, first, first, bits.read(8)]

    steps = {"first": "bits(8)", "second": "bits(8)"}
    assert rolls("[second, [first, [first]], bits(8)]", steps=steps) == by_hand(plain)
