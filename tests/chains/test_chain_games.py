"""The chain schemes against outside results, and against the plain reference."""

import sys

import pytest

import pfschemes
from chains import reference
from pfschemes import Batch, Coded, get_scheme
from support import SHARED, needs_shared

HASHES = reference.chain_from(reference.stray("games"), 10_000)
VX_GAME = "61729963ca9d3e3292a43c310444e530c62662bd1647e8158897ea7537bed229"
WITH_VECTORS = sorted(
    {*reference.OUTCOMES, "bustabit/crash-vx"} - {"bcgame/crash-v1", "blaze/double"}
)


def outcomes(name, hashes, **params):
    batch = Batch(len(hashes), Coded.of(hashes), reference.STAKE_SALT, params=params)
    return get_scheme(name).compute(batch).tolist()


@pytest.mark.parametrize("name", reference.OUTCOMES)
def test_fresh_hashes_agree_with_the_reference(name):
    assert outcomes(name, HASHES) == list(map(reference.OUTCOMES[name], HASHES))


def test_parameters_agree_with_the_reference():
    edge = reference.second_design(reference.BCGAME_SALT, rounded=True, edge=4)
    assert outcomes("bcgame/crash", HASHES, house_edge=4) == list(map(edge, HASHES))
    for modulus in (2, 20, 10**12 + 1):
        busts = reference.first_design(reference.STAKE_SALT, modulus, 1)
        found = outcomes("roobet/crash", HASHES[:500], instant_modulus=modulus)
        assert found == list(map(busts, HASHES[:500]))


def test_rounding_to_nine_digits_at_its_extremes():
    # In the first era a hash is its own digest, so it can be aimed at large and undefined results.
    hashes = [
        (front + game_hash)[:64]
        for front in ("fff", "fffff", "f" * 7, "0" * 9)
        for game_hash in HASHES[:500]
    ]
    expected = list(map(reference.OUTCOMES["bcgame/crash-v1"], hashes))
    assert outcomes("bcgame/crash-v1", hashes) == expected
    assert None in expected
    assert expected != list(map(reference.multiplier, hashes))


@needs_shared
@pytest.mark.parametrize("name", WITH_VECTORS)
def test_outside_results_match_and_accuse_nobody(name):
    if name == "bustabit/crash-vx":
        pytest.importorskip("py_arkworks_bls12381")
    path = SHARED / "vectors" / f"{name}.jsonl"
    report = pfschemes.verify(path).as_dict()
    assert report["outcomes"]["matched"] == len(path.read_text().splitlines())
    adrift = name.startswith(("bcgame", "stake", "gamdom"))
    assert {finding["kind"] for finding in report["findings"]} == (
        {"chain-not-reached"} if adrift else set()
    )


@pytest.mark.parametrize(
    ("name", "true", "claim", "kinds"),
    [
        ("blaze/crash", 1, 0, set()),
        ("blaze/crash", 1, 0.5, {"outcome-mismatch"}),
        ("bustabit/crash-v1", 0, 1, {"outcome-mismatch"}),
        ("bustabit/crash-v1", 1, 0, {"outcome-mismatch"}),
        ("roobet/crash-v1", 2.32, 2.31, {"inconclusive"}),
        ("roobet/crash-v1", 2.32, 2.30, {"outcome-mismatch"}),
        ("stake/crash", 1.16, 1.1699, set()),
        ("stake/crash", 1.16, 1.15, {"outcome-mismatch"}),
        ("nanogames/crash", 1.16, 3, {"inconclusive"}),
    ],
)
def test_how_sites_write_results(name, true, claim, kinds):
    game = next(game_hash for game_hash in HASHES if reference.OUTCOMES[name](game_hash) == true)
    records = [{"scheme": name, "server_seed": game.upper(), "outcome": claim}]
    # The rounds before it link to its hash, which proves that the hash is not mistyped.
    for _ in range(3):
        game = pfschemes.get_scheme(name).commit(game)
        records.append(
            {"scheme": name, "server_seed": game, "outcome": reference.OUTCOMES[name](game)}
        )
    report = pfschemes.verify(records, max_steps=0)
    assert {finding.kind for finding in report.findings} == {*kinds, "chain-not-reached"}


def test_the_vx_signing_key_is_the_one_announced():
    bls = pytest.importorskip("py_arkworks_bls12381")
    scalar = int(get_scheme("bustabit/crash-vx").constants["signing_key"], 16)
    assert bytes((bls.G1Point() * bls.Scalar(scalar)).to_compressed_bytes()).hex() == (
        "b40c94495f6e6e73619aeb54ec2fc84c5333f7a88ace8292"
        "3946fc5b6c8635b08f9130888dd96e1749a1d5aab00020e4"
    )


def test_without_the_bls_extra_a_game_is_still_placed(cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "py_arkworks_bls12381", None)
    result = cli("chain", "bustabit/crash-vx", VX_GAME, "--json")
    assert (result.code, result.json["game"], result.json["outcome"]) == (0, 10_022_538, None)
    assert 'pip install ".[bls]"' in result.json["notes"][0]
    assert cli("roll", "bustabit/crash-vx", "--server-seed", VX_GAME).code == 2
