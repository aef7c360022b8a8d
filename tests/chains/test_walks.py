"""`pfschemes chain` and `locate`, on the real chains and on small ones."""

import hashlib
import hmac
import json
import shlex

import pytest

import pfschemes
from chains import reference
from support import code_blocks

# Walks that were carried out in full, with no checkpoints: scheme, hash, steps, game.
WALKS = """
bustabit/crash-v1 e302c7f0419c88df837df4eee345cefb3c35520a49019e3d3494e8adcd0ad5b0 3541412 4541411
bustabit/crash-v2 b2acd37fbdb5509926ab5d7329704c840f8467266c90019682f3b260a029bdba 1394728 1394728
bustabit/crash-v2 3ba12a9bc2deba608d678a2a449ca7874c4df22588eb593e5150b6f3caf9f81d 5728987 5728987
bustabit/crash-v2 dd6f372d0a177b83284e3d094676deea6062008ba142aee433e6342ee21de8f4 8138716 8138716
bustabit/crash-vx 0983b27539508f34d90bf11d084e118d65bbc32798e059e53d2a95464b8bb7d6 1 10000001
bustabit/crash-vx 61729963ca9d3e3292a43c310444e530c62662bd1647e8158897ea7537bed229 22538 10022538
bustabit/crash 86c808ac480d261de1d6481520cdd0064327a25c0da4f8109dd8ea7cce0662e6 2279451 12279451
bustabit/crash df5d54b8ca42cb40ea80e8ba74b3281f7b9d49bc27fecbe104847de1e91e4929 3303000 13303000
bustabit/crash b72a40f4de8fab32878806b5345cf82b11e0256684bde23dd45c999e002fe49d 3595298 13595298
stake/crash f951df36a7a0781b332493fe5d0fe38f64a0517d9318c20a664ff88142b89699 602154 null
stake/crash 5844bf329a6334074778ab8a5f0960e24f9eec43f83bbd98ac0a9f8bcd87184e 1126614 null
stake/crash b4e7b335045da0a2666145980d03ed440a2e150e5369c72c7e6e24aeeb95f791 2011655 null
stake/crash d8276461230081da5d9e251397b511bbf792725786c3d9c79b386c665cbba63f 6987785 null
nanogames/crash de7d6429a7d7cb48fe7a17a5d18b35f8f0bacaf03f1b434bf7e73c329c5785ea 5840223 null
blaze/crash 7e7111a03092f8106bd389b532c4d33198aa00758b92668043acc11269a82b4b 4456825 null
blaze/double-v1 2e1f5b6ea10e83e51e8f5b85559a237a633954a55ce62d860d130c25b057a169 4503976 null
ethercrash/crash a3f3177d7bc5155051a1566c09378a2bf2c8b09e419d279b5e952277f0b25e15 6628325 6628325
gamdom/crash 1dd554c587cd7d096fa8d3de6f2e0868efea046aaaa0d1a988c5a4379eec8d4c 6822536 12080083
roobet/crash 948c8867a6582fdf55ef05b09030cb1afccf7d90f1d6844382577e2fc34e3419 1922627 null
roobet/crash 0002b3c14352f52ed58a3e2364e061325e5297ce521ce5e1495947fe73eaa67e 85697 null
roobet/crash bc5dd9bdf7a51117a0477056c6c5e37887525f149dc18f100aa49403eff6641c 215055 null
"""
KNOWN = [line.split() for line in WALKS.strip().splitlines()]
BY_STEPS = {int(steps): game_hash for _, game_hash, steps, _ in KNOWN}
STRAY = reference.stray("walks")


@pytest.mark.parametrize(("name", "game_hash", "steps", "game"), KNOWN)
def test_known_walks_end_within_one_spacing(cli, name, game_hash, steps, game):
    result = cli("chain", name, game_hash.upper(), "--max-steps", 5_000, "--json")
    found = [result.json[key] for key in ("on_chain", "steps", "game", "era", "derived")]
    assert found == [True, int(steps), json.loads(game), name, name == "ethercrash/crash"]
    assert result.code == 0


@pytest.mark.parametrize("asked", ["crash-v1", "crash-v2", "crash-vx", "crash"])
def test_a_hash_names_its_era_whichever_was_asked(asked):
    for name, game_hash, *_ in KNOWN[:9]:
        assert pfschemes.locate(f"bustabit/{asked}", game_hash).era.id == name


def test_previous_games_cross_into_the_era_before(cli):
    pytest.importorskip("py_arkworks_bls12381")
    found = cli("chain", "bustabit/crash", BY_STEPS[2279451], "--previous", 1, "--json").json
    # Both results are those of the operator's verifier.
    assert found["outcome"] == 1.25
    assert [(game["game"], game["era"], game["outcome"]) for game in found["previous"]] == [
        (12_279_450, "bustabit/crash-vx", 3.51)
    ]


def test_previous_games_need_no_anchor(cli):
    result = cli("chain", "bcgame/crash", STRAY, "--previous", 300, "--json")
    hashes = reference.chain_from(STRAY, 300)[-2::-1]
    assert (result.code, result.json["on_chain"], result.json["steps"]) == (3, False, None)
    assert [(game["hash"], game["outcome"]) for game in result.json["previous"]] == [
        (game_hash, reference.OUTCOMES["bcgame/crash"](game_hash)) for game_hash in hashes
    ]


def test_a_terminating_hash_is_no_game(cli):
    anchor = pfschemes.get_scheme("bustabit/crash-v2").chain.anchors[0].hash
    found = cli("chain", "bustabit/crash-v2", anchor, "--previous", 5, "--json").json
    assert [found[key] for key in ("steps", "era", "outcome", "previous")] == [0, None, None, []]


def test_a_derived_anchor_is_not_called_a_commitment(cli):
    assert (
        "not the operator's commitment" in cli("chain", "ethercrash/crash", BY_STEPS[6628325]).out
    )


def test_eras_that_share_games_are_both_named(cli):
    assert "roobet/crash-v1 shares" in cli("chain", "roobet/crash", BY_STEPS[1922627]).out


def test_an_anchor_brings_its_salt_and_refuses_another(cli):
    game = BY_STEPS[1922627]
    expected = reference.first_design(reference.ROOBET_SALT, 25, 1)(game)
    assert cli("chain", "roobet/crash", game, "--json").json["outcome"] == expected
    result = cli("chain", "roobet/crash", game, "--client-seed", "another")
    assert result.code == 2
    assert reference.ROOBET_SALT in result.err


@pytest.mark.parametrize(
    ("link", "step"),
    [
        ({"algorithm": "sha256"}, reference.previous),
        ({"algorithm": "sha256", "of": "{server_seed|unhex}"}, reference.previous_of_bytes),
        ({"algorithm": "sha512"}, lambda text: hashlib.sha512(text.encode()).hexdigest()),
        (
            {"algorithm": "sha256", "of": "x{server_seed}"},
            lambda text: reference.previous("x" + text),
        ),
        (
            {"algorithm": "hmac-sha256", "key": "k"},
            lambda text: hmac.new(b"k", text.encode(), "sha256").hexdigest(),
        ),
    ],
)
def test_a_walk_ends_at_the_length_or_at_max_steps(link, step):
    hashes = reference.chain_from(step(STRAY), 51, step)
    chain = {**link, "anchors": [{"hash": hashes[0], "game": 100, "length": 50}]}
    keys = {"title": "Mine", "extends": "bustabit/crash-v2", "chain": chain}
    scheme = pfschemes.default_catalogue().define("mine/crash", keys)
    assert pfschemes.locate(scheme, hashes[50]).game == 150
    assert pfschemes.locate(scheme, hashes[51]) is None
    assert pfschemes.locate(scheme, hashes[20], max_steps=20).steps == 20
    assert pfschemes.locate(scheme, hashes[20], max_steps=19) is None
    place = pfschemes.locate(scheme, hashes[3])
    assert [game.hash for game in pfschemes.games_from(scheme, place, 10)] == hashes[3:0:-1]


def test_a_long_walk_reports_progress():
    seen = []
    place = pfschemes.locate(
        "stake/crash", STRAY, max_steps=250_000, progress=lambda *report: seen.append(report)
    )
    assert place is None
    assert len(seen) > 2
    assert seen[-1][1:] == (250_000, 250_000)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["stake/crash", STRAY[:-1]], "64 hex digits"),
        (["stake/crash", "é" * 64], "64 hex digits"),
        (["stake/crash", ""], "64 hex digits"),
        (["stake/crash"], "HASH"),
        (["stake/dice", STRAY], "not a hash-chain game"),
        (["stake/crash", STRAY, "--summary"], "no HASH"),
        (["stake/crash", STRAY, "--max-steps", -1], "--max-steps"),
        (["stake/crash", STRAY, "-p", "edge=1"], "edge"),
        (["stake/slide", STRAY, "--previous", 2], "salt"),
        (["stake/slide", "--summary"], "no checkpoints"),
    ],
)
def test_a_wrong_call_names_its_cause(cli, arguments, cause):
    result = cli("chain", *arguments)
    assert (result.code, result.out) == (2, "")
    assert cause in result.err


@pytest.mark.parametrize("block", code_blocks("docs/chains.md", "console"))
def test_the_manual_shows_what_commands_print(cli, block):
    line, _, printed = block.partition("\n")
    assert cli(*shlex.split(line)[2:]).out == printed


def test_the_manuals_scheme_and_python(cli, tmp_path, capsys):
    path = tmp_path / "mine.yaml"
    path.write_text(code_blocks("docs/chains.md", "yaml")[0])
    assert cli("chain", path, "ab" * 32, "--json").json["game"] == 1000
    exec(code_blocks("docs/chains.md", "python")[0], {})
    # One round in 25 is a bust, and of the others 99 in 199 reach 2.
    share = float(capsys.readouterr().out.split()[-1])
    assert share == pytest.approx(24 / 25 * 99 / 199, abs=0.01)
