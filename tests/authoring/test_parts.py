"""A plugin's part can do all that a built-in one can, and a wrong one is refused at load."""

import hashlib
import hmac

import numpy as np
import pytest

from histories import kinds
from pfschemes import SchemeError, Verdict, declare, row_bytes, verify
from pfschemes.cli.commands.plugins import inventory
from registries import adding, catalogue_with
from schemes.files import CLIENT, COMMITMENT, SERVER, dice, digest, write

EVEN_MONEY = "{wins: outcome < target, multiplier: 2}"


def plain_hmac(key, message):
    return hmac.digest(key, message, "sha256")


@declare(keyed=True, digest_size=32, uniform=True)
def declared_hmac(key, message):
    return plain_hmac(key, message)


def roll_from_seeds(stream, bet):
    return dice(bet.nonce, bet.server_seed, bet.client_seed)


@declare(uses=[])
def roll_from_stream(stream, bet):
    return stream.bits(32) * 10001 // 2**32 / 100


FROM_PLUGIN = [
    ("digests", plain_hmac, {"digest": '{algorithm: it, key: "{server_seed}"}'}),
    ("digests", declared_hmac, {"digest": '{algorithm: it, key: "{server_seed}"}'}),
    ("mappings", roll_from_seeds, {"outcome": "{plugin: it}"}),
    ("mappings", roll_from_stream, {"outcome": "{plugin: it}"}),
]


def played(nonces):
    seeds = {"server_seed": SERVER, "commitment": COMMITMENT, "client_seed": CLIENT}
    return [{**seeds, "nonce": nonce, "outcome": dice(nonce), "target": 50} for nonce in nonces]


@pytest.mark.parametrize(("kind", "part", "keys"), FROM_PLUGIN)
def test_sixty_straight_losses_raise_the_alarm_whoever_supplies_a_part(tmp_path, kind, part, keys):
    catalogue = catalogue_with(outside=adding(kind, "it", part))
    scheme = catalogue.get(write(tmp_path / "dice.yaml", bet=EVEN_MONEY, **keys))
    losses = [nonce for nonce in range(300) if dice(nonce) >= 50][:60]
    assert "unlucky-seeds" in kinds(verify(played(losses), scheme=scheme, catalogue=catalogue))
    honest = verify(played(range(60)), scheme=scheme, catalogue=catalogue)
    assert honest.verdict is Verdict.VERIFIED
    assert 20 < honest.statistics[0].expected_wins < 40


def never_called(*_):
    raise AssertionError("a part that works on columns was called for one bet")


def on_columns(function):
    return declare(on_columns=function)(lambda *arguments: never_called())


def test_each_part_can_work_on_whole_columns(tmp_path):
    def commitments(bets):
        return [
            hashlib.sha256(seed.encode()).hexdigest() for seed in bets.each(bets["server_seed"])
        ]

    def messages(bets, cursor):
        return bets["client_seed"].encode(), b":", bets["nonce"]

    def digests(key, message, rows):
        joined = b"".join(map(plain_hmac, row_bytes(key, rows), row_bytes(message, rows)))
        return np.frombuffer(joined, np.uint8).reshape(rows, 32)

    def outcomes(stream, bets):
        word = stream.bits(32)
        bets.show_step("word", "the first four bytes", word)
        bets.undefined(word % 7 == 0, "a multiple of seven")
        return word * 10001 // 2**32 / 100

    parts = {"commitments": commitments, "messages": messages}
    parts |= {"digests": digests, "mappings": outcomes}
    catalogue = catalogue_with(
        **{kind: adding(kind, "it", on_columns(part)) for kind, part in parts.items()}
    )
    named = dict.fromkeys(("commitment", "message", "outcome"), "{plugin: it}")
    path = write(tmp_path / "dice.yaml", digest='{algorithm: it, key: "{server_seed}"}', **named)
    scheme = catalogue.get(path)
    expected = [dice(n) if int.from_bytes(digest(n)[:4]) % 7 else None for n in range(50)]
    assert None in expected
    assert scheme.roll_range(SERVER, CLIENT, range(50)).tolist() == expected
    assert scheme.commit(SERVER) == COMMITMENT


def test_a_mapping_on_columns_explains_its_steps(tmp_path):
    def outcomes(stream, bets):
        bets.show_step("byte", "the first byte", byte := stream.bits(8))
        return byte % 6

    catalogue = catalogue_with(outside=adding("mappings", "it", on_columns(outcomes)))
    scheme = catalogue.get(write(tmp_path / "die.yaml", outcome="{plugin: it}"))
    assert ("byte", f"the first byte = {digest(1)[0]}") in scheme.explain(SERVER, CLIENT, 1).lines()


def test_a_plugins_digest_can_ask_for_a_key(tmp_path):
    catalogue = catalogue_with(outside=adding("digests", "it", declared_hmac))
    with pytest.raises(SchemeError, match=r"digest\.key: is missing: it needs one"):
        catalogue.get(write(tmp_path / "dice.yaml", digest="{algorithm: it}"))


@pytest.mark.parametrize(
    ("kind", "part", "fault"),
    [
        ("digests", lambda message: b"", 'lacks the argument "key"'),
        ("digests", lambda key, message, salt: b"", 'has an argument "salt"'),
        ("digests", lambda salt, key, message: b"", 'has an argument "salt"'),
        ("digests", lambda key, message, *, rounds: b"", 'has an argument "rounds"'),
        ("mappings", lambda stream: 1, 'lacks the argument "bet"'),
        ("mappings", lambda bet, stream: 1, 'takes the argument "bet" in the wrong place'),
        ("messages", lambda bet: b"", 'lacks the argument "cursor"'),
        ("commitments", lambda: "", 'lacks the argument "bet"'),
        ("filters", lambda value, width: "", 'has an argument "width"'),
        ("readers", lambda: None, 'lacks the argument "source"'),
        ("mappings", on_columns(lambda stream: 1), 'on_columns lacks the argument "bets"'),
    ],
)
def test_a_wrong_signature_is_refused_at_load_by_name(kind, part, fault):
    catalogue = catalogue_with(sloppy=adding(kind, "mine", part))
    [entry] = [entry for entry in inventory(catalogue) if entry["name"] == "sloppy"]
    assert entry["adds"] == {}
    [failure] = entry["failures"]
    assert '"mine"' in failure
    assert fault in failure


def test_a_scheme_that_names_a_refused_part_says_why(tmp_path):
    catalogue = catalogue_with(sloppy=adding("mappings", "it", lambda stream: 1))
    with pytest.raises(SchemeError, match='plugin "sloppy": "it" lacks the argument "bet"'):
        catalogue.get(write(tmp_path / "dice.yaml", outcome="{plugin: it}"))


def test_a_misspelt_fact_is_refused():
    with pytest.raises(TypeError, match='did you mean "uniform"'):
        declare(unifrom=True)
