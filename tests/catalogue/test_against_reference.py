"""The schemes against an independent implementation, on random seeds and on forced digests."""

import hashlib
import hmac
import random

import numpy as np
import pytest

from catalogue import reference
from pfschemes import Batch, Coded, UndefinedOutcomeError, default_catalogue, get_scheme

IDS = sorted(reference.REFERENCES)
# The values at which a rule rejects, caps, or changes sides.
EDGE_WORDS = [0, 1, 2**31 - 1, 2**31, 2**31 + 1, 2**32 - 33, 2**32 - 3, 2**32 - 2, 2**32 - 1]
EDGE_WORDS += [4294959452, 4294959453, 4199999999, 4200000000, 0xF423F000, 0xF4240000]


def skewed(digest):
    """A digest with extreme words in it, which still depends on the key and the message."""
    kind, size = digest[-1], len(digest)
    if kind < 3:
        return b"\xff" * size
    if kind < 6:
        return b"\xff" * (size - 2) + bytes([0xF0 | digest[0], digest[1]])
    if kind < 10:
        return bytes(size)
    if kind < 80:
        cut = digest[-2] % (size - 4)
        return b"\xff" * cut + digest[cut:]
    words = (digest[at : at + 4] for at in range(0, size, 4))
    return b"".join(
        EDGE_WORDS[word[2] % len(EDGE_WORDS)].to_bytes(4) if word[3] < 128 else word
        for word in words
    )


def with_skewed_digests(scheme):
    keys = scheme.definition.keys["digest"]
    name = keys["algorithm"]

    def digest(key, message):
        if name.startswith("hmac-"):
            return skewed(hmac.digest(key, message, name.removeprefix("hmac-")))
        if name == "repeated-sha512":
            return skewed(scheme.calculation.digest.algorithm.thing(key, message))
        return skewed(hashlib.new(name, message).digest())

    changed = {"extends": scheme.id, "digest": {**keys, "algorithm": digest}}
    return default_catalogue().define("test/skewed", changed)


def random_params(scheme, rng):
    special = {
        "algorithm": rng.choice(["sha512", "sha512", "sha256", "md5"]),
        "drand_signature": (rng.choice([b"", b"\xef\xbb\xbf"]) + rng.randbytes(45)).hex(),
        "game_seed": rng.randbytes(32).hex(),
        "house_edge_percent": rng.choice([1, 2, 4, 1.5]),
        "player_seeds": [rng.randbytes(9).hex() for _ in range(rng.randrange(4))],
    }
    params = {}
    for name in sorted(scheme.needed_params):
        parameter = scheme.params[name]
        if name in special:
            params[name] = special[name]
        else:
            params[name] = rng.choice(
                parameter.enum or range(parameter.minimum, min(parameter.maximum, 70) + 1)
            )
    if "tiles" in params and "mines" in params:
        params["mines"] = rng.randrange(1, params["tiles"])
    return params


def random_seeds(scheme, rng):
    server = rng.randbytes(16 if scheme.site == "liqd" else 32).hex()
    if scheme.site == "bustadice":
        server += "_" + rng.randbytes(32).hex()
    if scheme.site == "999dice":
        return server, str(rng.randrange(-(2**31), 2**31))
    return server, "".join(rng.choices("abcXYZ019 :|,-%{}é✓", k=rng.randint(1, 24)))


def compare(scheme_id, scheme, skew):
    rng, original = random.Random(scheme_id), get_scheme(scheme_id)
    rows = 4 if scheme_id == "liqd/blackjack" else 40
    for _ in range(5):
        params = random_params(original, rng)
        servers, clients = zip(*(random_seeds(original, rng) for _ in range(rows)), strict=True)
        nonces = [rng.randrange(10 ** rng.randint(1, 9)) for _ in range(rows)]
        batch = Batch(rows, Coded.of(servers), Coded.of(clients), np.array(nonces), params)
        assert scheme.compute(batch).tolist() == [
            reference.outcome(scheme_id, reference.Bet(*inputs, scheme.constants, skew), params)
            for inputs in zip(servers, clients, nonces, strict=True)
        ]


def test_every_scheme_but_the_chains_has_a_reference():
    schemes, _ = default_catalogue().load()
    assert [scheme.id for scheme in schemes if not scheme.chain] == IDS


@pytest.mark.parametrize("scheme_id", IDS)
def test_random_seeds(scheme_id):
    compare(scheme_id, get_scheme(scheme_id), lambda digest: digest)


@pytest.mark.parametrize("scheme_id", IDS)
def test_rare_branches(scheme_id):
    compare(scheme_id, with_skewed_digests(get_scheme(scheme_id)), skewed)


@pytest.mark.parametrize("scheme_id", sorted(set(IDS) - {"rogervila/crash", "skinclub/battle"}))
def test_commitments(scheme_id):
    scheme = get_scheme(scheme_id)
    seed, _ = random_seeds(scheme, random.Random(scheme_id))
    params = {"secret_salt": "salt"} if scheme.site == "skinclub" else {}
    assert scheme.commit(seed, params) == reference.commitment(scheme_id, seed)


def roll_digest(scheme_id, digest, **params):
    keys = {"extends": scheme_id, "message": "{server_seed|unhex}", "digest": {"algorithm": "none"}}
    return default_catalogue().define("test/forced", keys).roll(digest, params=params)


@pytest.mark.parametrize(
    ("scheme_id", "digest", "expected"),
    [
        ("primedice/dice-legacy", "f4240" + "f423e" + "0" * 118, 99.98),
        ("primedice/dice-legacy", "f" * 125 + "123", 99.99),
        ("wolfbet/dice", "f" * 60 + "0123", 99.99),
        ("just-dice/dice", "f" * 125 + "123", 0.0291),
        ("duckdice/dice", "f" * 125 + "123", 291),
        ("yolodice/dice", "f" * 125 + "123", 291),
        ("bcgame/hash-dice", "f" * 125 + "123", 291),
        ("duel/dice", f"{4294959453:08x}{4294959452:08x}" + "0" * 48, 100),
        ("duel/limbo", "0" * 64, 2**32),
        ("liqd/limbo", f"{4200000000:08x}" + "0" * 56, 99_000_000),
        ("housebets/limbo", "0" * 64, 10**6),
        ("wolfbet/limbo", "0" * 64, 9_900_000),
        ("bitsler/limbo", "f" * 128, 10**6),
        ("bustadice/dice", "f" * 64, 10**6),
        ("stake/drill", "f" * 8 + "0" * 8 + "8" + "0" * 47, [2_000_000, 1, 1.96]),
        ("freebitcoin/roll", "f" * 128, 10000),
    ],
)
def test_forced_digests_give_the_stated_values(scheme_id, digest, expected):
    assert roll_digest(scheme_id, digest) == expected


@pytest.mark.parametrize(
    "scheme_id", ["bustabit/dice-21bit", "bitsler/dice", "duel/dice", "liqd/limbo"]
)
def test_a_digest_with_every_value_rejected_has_no_outcome(scheme_id):
    with pytest.raises(UndefinedOutcomeError):
        roll_digest(scheme_id, "f" * 128)


def test_exactly_one_half_is_tails_and_left():
    half = "80000000" + "80000001" + "0" * 48
    assert roll_digest("stake/flip", half, rounds=2) == ["tails", "heads"]
    assert roll_digest("bcgame/plinko", half, rows=2) == "LR"


def test_the_php_library_finds_its_own_busts():
    scheme, seeds = get_scheme("rogervila/crash"), [f"seed-{n}" for n in range(1000)]
    bets = (reference.Bet(seed, "salt", 0, {}, lambda digest: digest) for seed in seeds)
    expected = [reference.rogervila(bet, "sha256") for bet in bets]
    batch = Batch(len(seeds), Coded.of(seeds), "salt", params={"algorithm": "sha256"})
    assert 0 in expected
    assert scheme.compute(batch).tolist() == expected


@pytest.mark.parametrize("scheme_id", IDS)
def test_the_largest_settings_stay_within_the_limits(scheme_id):
    scheme, rng = get_scheme(scheme_id), random.Random(0)
    params = random_params(scheme, rng)
    for name, parameter in scheme.params.items():
        if parameter.type == "integer":
            params[name] = max(parameter.enum) if parameter.enum else parameter.maximum
    bet = reference.Bet(*random_seeds(scheme, rng), 7, scheme.constants, lambda digest: digest)
    assert scheme.roll(bet.server, bet.client, 7, params) == reference.outcome(
        scheme_id, bet, params
    )
