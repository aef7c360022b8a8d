"""What a plugin's part declares is either honoured or refused, and never gives a wrong result."""

import functools
import hashlib
import hmac

import numpy as np
import pytest

from pfschemes import PluginError, SchemeError, declare, row_bytes
from registries import adding, catalogue_with
from schemes.files import CLIENT, SERVER, dice, write

OWN_DIGEST = '{algorithm: mine, key: "{server_seed}"}'


@pytest.fixture
def scheme_with(tmp_path):
    def load(kind, part, plugins=(), **keys):
        catalogue = catalogue_with(outside=adding(kind, "mine", part), **dict(plugins))
        return catalogue.get(write(tmp_path / "dice.yaml", **keys))

    return load


def hmac_declaring(**facts):
    return declare(**facts)(lambda key, message: hmac.digest(key, message, "sha256"))


def test_a_message_that_declares_its_inputs_keeps_its_cursor(scheme_with):
    @declare(uses=["client_seed", "nonce"])
    def message(bet, cursor):
        return f"{bet.client_seed}:{bet.nonce}:{cursor}"

    keys = {"cursor": "{per: choice}", "outcome": '"[randint(256), randint(256)]"'}
    scheme = scheme_with("messages", message, message="{plugin: mine}", **keys)
    digests = [hmac.digest(SERVER.encode(), f"{CLIENT}:1:{n}".encode(), "sha256") for n in (0, 1)]
    assert scheme.roll(SERVER, CLIENT, 1) == [digest[0] for digest in digests]


@pytest.mark.parametrize(
    "on_columns",
    [
        lambda bets, cursor: [b"%d" % nonce for nonce in bets.each(bets["nonce"])],
        lambda bets, cursor: b"one message",
        lambda bets, cursor: ("text", bets["nonce"]),
        lambda bets, cursor: (np.arange(bets.rows + 1),),
        lambda bets, cursor: (np.ones(bets.rows),),
    ],
)
def test_messages_that_are_not_pieces_give_no_result(scheme_with, on_columns):
    part = declare(on_columns=on_columns)(lambda bet, cursor: b"")
    scheme = scheme_with("messages", part, message="{plugin: mine}")
    with pytest.raises(PluginError, match=r'"outside" failed.*tuple of bytes and columns'):
        scheme.roll_range(SERVER, CLIENT, range(3))


@pytest.mark.parametrize("hashes", [[], ["ab", "cd"], [b"ab"], [None], "ab"])
def test_commitments_must_be_one_text_for_each_bet(scheme_with, hashes):
    part = declare(on_columns=lambda bets: hashes)(lambda bet: "")
    with pytest.raises(PluginError, match=r'"outside" failed.*a hash for each bet'):
        scheme_with("commitments", part, commitment="{plugin: mine}").commit(SERVER)


def test_a_batch_digest_never_drops_a_key(scheme_with):
    def plain_only(algorithm, key, message, rows, job):
        if key is not None:
            return None
        digests = [hashlib.new(algorithm, text).digest() for text in row_bytes(message, rows)]
        return np.frombuffer(b"".join(digests), np.uint8).reshape(rows, -1)

    plugins = {"batch": adding("batch_digests", "plain", plain_only)}
    part = hmac_declaring(hashlib_name="sha256")
    scheme = scheme_with("digests", part, plugins, digest=OWN_DIGEST)
    assert scheme.roll_range(SERVER, CLIENT, range(100)).tolist() == list(map(dice, range(100)))


@pytest.mark.parametrize(
    ("facts", "fault"),
    [
        ({"uses": "nonce"}, 'declares uses as "nonce"; it must be a list of names'),
        ({"on_columns": True}, "declares on_columns"),
        ({"digest_size": "32"}, "declares digest_size"),
        ({"hashlib_name": "sha265"}, 'declares hashlib_name as "sha265"'),
        ({"on_columns": lambda key, rows, message: None}, '"rows" in the wrong place'),
    ],
)
def test_an_unusable_fact_is_refused_by_name(scheme_with, facts, fault):
    with pytest.raises(SchemeError, match=f'plugin "outside": "mine".*{fault}'):
        scheme_with("digests", hmac_declaring(**facts), digest=OWN_DIGEST)


def test_a_decorator_may_supply_an_argument(scheme_with):
    @functools.wraps(hmac.digest)
    def digest(key, message):
        return hmac.digest(key, message, "sha256")

    assert scheme_with("digests", digest, digest=OWN_DIGEST).roll(SERVER, CLIENT, 1) == dice(1)
