"""The kernel against hashlib and hmac, called directly."""

import hashlib
import hmac
import random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pfschemes import Coded
from pfschemes.batches import HexRows
from pfschemes.schemes.digests import HashlibDigest
from pfschemes_fast.digests import FastDigests

LARGE_JOB = 10**9


@pytest.fixture(scope="module", params=["sha256", "sha512"])
def algorithm(request):
    return request.param


@pytest.fixture(scope="module", params=["kernel", "hashlib"])
def digests(request, algorithm):
    """Both ways of hashing a batch are held to the same tests."""
    if request.param == "hashlib":
        return lambda key, message, rows: HashlibDigest(algorithm, key is not None).on_columns(
            key or (), message, rows
        )
    pytest.importorskip("numba")
    fast = FastDigests()

    def call(key, message, rows):
        with pytest.MonkeyPatch.context() as patch:
            patch.delenv("PFSCHEMES_NO_FAST", raising=False)
            return fast(algorithm, key, message, rows, LARGE_JOB)

    return call


def text_of(pieces, row):
    def one(piece):
        if isinstance(piece, bytes):
            return piece
        if isinstance(piece, Coded | HexRows):
            return piece[row] if isinstance(piece, Coded) else bytes(piece.raw[row]).hex().encode()
        return bytes(piece[row]) if piece.ndim == 2 else str(piece[row]).encode()

    return b"".join(map(one, pieces))


@pytest.fixture(scope="module")
def check(algorithm, digests):
    def compare(key, message, rows, sample=None):
        found = digests(key, message, rows)
        assert found.shape == (rows, hashlib.new(algorithm).digest_size)
        for row in sample or range(rows):
            text = text_of(message, row)
            if key is None:
                expected = hashlib.new(algorithm, text).digest()
            else:
                expected = hmac.new(text_of(key, row), text, algorithm).digest()
            assert bytes(found[row]) == expected, f"row {row}, {len(text)} bytes"

    return compare


def every_length(seed, most=400):
    """Texts of each length, in no order, so that neighbouring rows differ in their blocks."""
    chance = random.Random(seed)
    lengths = chance.sample(range(most), most)
    return Coded([chance.randbytes(length) for length in lengths], np.arange(most))


@pytest.mark.parametrize("key", [None, (), (b"key",), (every_length(1),)])
def test_rows_of_every_length_side_by_side(check, key):
    check(key, (every_length(2),), 400)


def test_every_length_of_shared_key_and_message(check):
    for length in range(270):
        check((bytes([length % 256]) * length,), (b"m",), 9)
        check(None, (b"\xff" * length,), 9)
        check((b"key",), (b"\x80" * length, np.arange(5, 14)), 9)


def test_every_nonce_width_across_the_padding_boundaries(check):
    edges = [10**power + step for power in range(19) for step in (-1, 0, 1)]
    nonces = np.array([*edges, 2**31, 2**32, 2**53 + 1, 2**63 - 1])
    for length in (*range(34, 65), *range(90, 129)):
        check((b"key",), (b"c" * length, nonces, b":0"), len(nonces))


def test_every_group_of_four_digits(check):
    fours = np.arange(10_000)
    check(None, (fours, b":", fours * 10_000 + 9_999, b":", fours * 10**12 + fours), 10_000)


@pytest.mark.parametrize("order", [np.sort, np.array], ids=["in runs", "interleaved"])
def test_a_few_keys_for_many_rows(check, order):
    codes = order(np.random.default_rng(3).integers(0, 20, 2_000))
    keys = Coded([b"%d" % n * (7 * n + 1) for n in range(20)], codes)
    check((keys,), (b"client:", np.arange(2_000)), 2_000)


def test_a_batch_that_is_shared_among_threads(check):
    rows = 140_003
    sample = [*range(0, rows, 997), *range(69_980, 70_040), rows - 1]
    check((b"key",), (np.arange(rows),), rows, sample)


def test_the_longest_text_that_a_template_allows(check):
    texts = Coded([b"", b"x" * 65_536], np.arange(20) % 2)
    check((texts,), (texts, b"!"), 20)


def random_piece(kind, size, rows, chance):
    # Reversed and cut, so that the arrays are not contiguous.
    table = chance.integers(0, 256, (rows, size + 1), np.uint8)[::-1, 1:]
    if kind == "ragged":
        values = [chance.bytes(length) for length in chance.integers(0, size + 1, 5)]
        return Coded(values, chance.integers(0, 5, rows, np.int32))
    numbers = chance.integers(0, 2**63, rows) >> chance.integers(0, 64, rows)
    return {
        "shared": chance.bytes(size),
        "table": table,
        "hex": HexRows(table),
        "numbers": numbers,
        "small numbers": (numbers % 100).astype(np.int8),
    }[kind]


KINDS = st.sampled_from(["shared", "table", "hex", "ragged", "numbers", "small numbers"])
SHAPES = st.lists(st.tuples(KINDS, st.sampled_from([32, 64]) | st.integers(0, 140)), max_size=5)


@settings(max_examples=150, deadline=None, derandomize=True, database=None)
@given(key=st.none() | SHAPES, message=SHAPES, rows=st.integers(1, 50), seed=st.integers(0, 2**32))
def test_any_pieces(check, key, message, rows, seed):
    chance = np.random.default_rng(seed)

    def pieces(shapes):
        return tuple(random_piece(kind, size, rows, chance) for kind, size in shapes)

    check(None if key is None else pieces(key), pieces(message), rows)


@pytest.mark.parametrize(
    ("piece", "error"),
    [(np.arange(99), ValueError), (Coded([b"a"], np.arange(100)), IndexError)],
)
def test_columns_that_would_be_read_out_of_bounds_are_refused(piece, error, monkeypatch):
    pytest.importorskip("numba")
    monkeypatch.delenv("PFSCHEMES_NO_FAST", raising=False)
    with pytest.raises(error):
        FastDigests()("sha256", None, (piece,), 100, LARGE_JOB)


@pytest.mark.parametrize("in_hex", [True, False])
@pytest.mark.parametrize("chains", [16, 17, 75])
def test_chains_are_walked_in_one_call(algorithm, chains, in_hex, monkeypatch):
    pytest.importorskip("numba")
    monkeypatch.delenv("PFSCHEMES_NO_FAST", raising=False)
    hashes = [hashlib.new(algorithm, b"%d" % chain).digest() for chain in range(chains)]
    start = np.frombuffer(b"".join(hashes), np.uint8).reshape(chains, -1)
    for row in range(5 * chains):
        text = hashes[row].hex().encode() if in_hex else hashes[row]
        hashes.append(hashlib.new(algorithm, text).digest())
    found = FastDigests().trails(algorithm, start, in_hex, 5, LARGE_JOB)
    assert found.tobytes() == b"".join(hashes)
