"""The core's side of speed: what it offers to a batch digest, chunks, and rolling ahead."""

import gc
import hashlib
import hmac
import json
import threading
from dataclasses import replace

import numpy as np
import pytest

import pfschemes
from pfschemes import Batch, Coded, InputError, UndefinedOutcomeError, get_scheme, show_outcome
from pfschemes.batches import HexRows
from pfschemes.plugins import Plugin, Registry
from pfschemes.schemes import calculation
from pfschemes.schemes.digests import HashlibDigest

SEED = "c0ffee" * 8


def dice(nonce, server_seed=SEED):
    digest = hmac.digest(server_seed.encode(), f"client:{nonce}:0".encode(), "sha256")
    return (int.from_bytes(digest[:4]) * 10001 >> 32) / 100


def honest(algorithm, key, message, rows, job):
    return HashlibDigest(algorithm, key is not None).on_columns(key or (), message, rows)


@pytest.fixture
def dice_with(request):
    """Stake's dice, with this as the only batch digest."""

    def build(batch_digest):
        class Hooks:
            @pfschemes.hookimpl
            def pfschemes_batch_digests(self, register):
                register("trial", batch_digest)

        registry = Registry()
        registry.add(Plugin("trial", request.node.name, "trial"), Hooks)
        scheme = get_scheme("stake/dice")
        digest = replace(scheme.calculation.digest, registry=registry)
        return replace(scheme, calculation=replace(scheme.calculation, digest=digest))

    return build


@pytest.fixture
def own_scheme(tmp_path):
    def build(outcome, message="{client_seed}:{nonce}:{cursor}"):
        keys = {"title": "Trial", "extends": "stake/_generator", "message": message}
        path = tmp_path / "trial.yaml"
        path.write_text(json.dumps({**keys, "outcome": outcome}))
        return str(path)

    return build


@pytest.mark.parametrize(
    "wrong",
    [
        lambda *batch: honest(*batch) ^ 1,
        lambda *batch: honest(*batch)[:-1],
        lambda *batch: honest(*batch).astype(np.int64),
        lambda *batch: "digests",
        lambda *batch: 1 / 0,
    ],
    ids=["bytes", "shape", "type", "not an array", "crash"],
)
def test_a_wrong_batch_digest_is_named_once_and_dropped(dice_with, wrong):
    with pytest.warns(UserWarning, match='"trial".*using hashlib') as warnings:
        rolls = dice_with(wrong).roll_range(SEED, "client", range(1_000))
    assert rolls.tolist() == [dice(nonce) for nonce in range(1_000)]
    assert len(warnings) == 1


def test_a_job_of_zero_keeps_to_hashlib(dice_with):
    jobs = []
    scheme = dice_with(lambda *batch: jobs.append(batch[-1]))
    for job in (0, 100):
        scheme.compute(Batch(100, SEED, "client", np.arange(100), job=job))
    assert jobs == [100]


@pytest.mark.parametrize("nonces", [range(5_000), range(10**17, 0, -(10**14) // 3)])
def test_chunks_from_threads_come_in_order(dice_with, monkeypatch, nonces):
    monkeypatch.setattr(calculation, "_LARGEST", 300)
    monkeypatch.setattr(calculation, "usable_cores", lambda: 3)
    threads = set()
    scheme = dice_with(lambda *batch: threads.add(threading.get_ident()) or honest(*batch))
    assert scheme.roll_range(SEED, "client", nonces).tolist() == list(map(dice, nonces))
    assert len(threads) > 1


def test_a_reader_that_stops_early_leaves_no_thread(dice_with, monkeypatch):
    monkeypatch.setattr(calculation, "usable_cores", lambda: 2)
    before = threading.active_count()
    rolls = dice_with(honest).roll_chunks(SEED, "client", range(10**15))
    next(rolls), next(rolls)
    assert threading.active_count() > before
    rolls.close()
    assert threading.active_count() == before


@pytest.mark.parametrize("name", ["bustabit/crash", "bustabit/crash-v1", "duel/dice"])
def test_seeds_as_bytes_give_what_their_text_does(name):
    scheme = get_scheme(name)
    seeds = [hashlib.sha256(b"%d" % row).hexdigest() for row in range(300)]
    raw = np.frombuffer(bytes.fromhex("".join(seeds)), np.uint8).reshape(300, 32)
    text = np.frombuffer("".join(seeds).upper().encode(), np.uint8).reshape(300, 64)
    for column in (HexRows(raw), text, Coded.of(seeds)):
        batch = Batch(300, column, "client", 1)
        assert scheme.compute(batch).tolist() == [scheme.roll(seed, "client", 1) for seed in seeds]
        assert scheme.commitments(batch)[0] == list(map(scheme.commit, seeds))


def test_bad_hex_in_a_column_of_bytes_stays_in_its_row():
    text = np.frombuffer(b"abcdabxd", np.uint8).reshape(2, 4)
    outcomes = get_scheme("duel/dice").compute(Batch(2, text, "client", 1))
    assert outcomes.tolist() == [get_scheme("duel/dice").roll("abcd", "client", 1), None]
    assert "character 3" in outcomes.errors.of(1).message


@pytest.mark.parametrize(("filters", "offset"), [("plus1|plus1", 2), ("minus1", -1)])
def test_nonce_offsets(own_scheme, filters, offset):
    message = f"{{client_seed}}:{{nonce|{filters}}}:0"
    scheme = get_scheme(own_scheme("floor(fraction() * 10001) / 100", message))
    assert list(scheme.roll_range(SEED, "client", range(300))) == [
        dice(nonce + offset) for nonce in range(300)
    ]


def test_too_much_text_stays_in_its_row(own_scheme):
    scheme = get_scheme(own_scheme("bits(8)", "{client_seed}{client_seed}{nonce}"))
    outcomes = scheme.compute(Batch(2, SEED, Coded.of(["c", "c" * 40_000]), 1))
    assert outcomes.tolist() == [hmac.digest(SEED.encode(), b"cc1", "sha256")[0], None]
    assert "limit of 65,536 bytes" in outcomes.errors.of(1).message


def test_long_text_cannot_be_hashed_for_thousands_of_digests(own_scheme):
    scheme = get_scheme(own_scheme("sum([bits(8, at=256 * n) for n in range(100)])"))
    outcomes = scheme.compute(Batch(2, SEED, Coded.of(["c", "c" * 40_000]), 1))
    firsts = [hmac.digest(SEED.encode(), b"c:1:%d" % n, "sha256")[0] for n in range(100)]
    assert outcomes.tolist() == [sum(firsts), None]
    assert "limit of 524,288 bytes" in outcomes.errors.of(1).message


def test_rolling_ahead_follows_any_order_of_calls():
    scheme = get_scheme("stake/dice")
    bets = [(nonce, SEED) for nonce in (*range(700), 650, 3, 3, 4, 5)] + [(6, "other"), (7, SEED)]
    assert [scheme.roll(seed, "client", nonce) for nonce, seed in bets] == [
        dice(*bet) for bet in bets
    ]


def test_rolling_ahead_sees_changed_parameters_and_shares_no_list():
    scheme, params = get_scheme("stake/mines"), {"mines": 1}
    for nonce in range(3):
        scheme.roll(SEED, "client", nonce, params).clear()
    assert len(scheme.roll(SEED, "client", 2, params)) == 1
    params["mines"] = True
    with pytest.raises(InputError):
        scheme.roll(SEED, "client", 3, params)
    params["mines"] = 2
    assert len(scheme.roll(SEED, "client", 3, params)) == 2


def test_rolling_ahead_raises_for_just_the_undefined_bets(own_scheme):
    scheme = get_scheme(own_scheme("1 // bits(1)"))
    for nonce in range(40):
        if dice(nonce) >= 50:
            assert scheme.roll(SEED, "client", nonce) == 1
        else:
            with pytest.raises(UndefinedOutcomeError):
                scheme.roll(SEED, "client", nonce)


@pytest.mark.parametrize(
    "outcome",
    [
        "floor(fraction() * 10001) / 100",
        "fraction() - 0.5",
        "bits(3) - 4",
        "bits(62)",
        "bits(80)",
        "1 // bits(1)",
        "draw(range(25), 3)",
        "draw(range(25), 0)",
        "[pick(['A♠', '', '100%']), fraction()]",
    ],
)
@pytest.mark.parametrize("first", [0, 99_999_000, 10**18 - 1_500])
def test_roll_prints_each_bet_of_a_range(cli, own_scheme, outcome, first):
    path, nonces = own_scheme(outcome), range(first, first + 1_500)
    bets = list(zip(nonces, get_scheme(path).roll_range(SEED, "c", nonces), strict=True))
    call = ["roll", path, "--server-seed", SEED, "--client-seed", "c", "--nonce", first]
    assert cli(*call, "--count", 1_500, "--json").out.splitlines() == [
        json.dumps({"nonce": nonce, "outcome": result}) for nonce, result in bets
    ]
    assert cli(*call, "--count", 1_500).out.splitlines() == [
        f"nonce {nonce}: {'undefined' if result is None else show_outcome(result)}"
        for nonce, result in bets
    ]


@pytest.mark.parametrize("name", ["stake/dice", "stake/video-poker", "bcgame/keno"])
def test_a_batch_is_freed_without_the_garbage_collector(name):
    """Otherwise the digests of a long job pile up between collections."""
    scheme = pfschemes.get_scheme(name)
    scheme.roll_range("a", "b", range(4))
    gc.collect()
    gc.disable()
    try:
        scheme.roll_range("a", "b", range(4))
        assert gc.collect() == 0
    finally:
        gc.enable()
