"""Other ways to write an honest result are not accused, and wrong results still are."""

import pytest

from catalogue.records import judged, record
from pfschemes import InputError, UndefinedOutcomeError, get_scheme

SIGNATURE = {"drand_signature": "ab" * 48}


def shifted(by):
    return lambda items: [item + by for item in items]


def backwards(items):
    return items[::-1]


def levels_reversed(tiles):
    return [tile for at in range(0, 27, 3) for tile in tiles[at : at + 3][::-1]]


@pytest.mark.parametrize(
    ("scheme_id", "params", "rewrite", "expected"),
    [
        ("stake/mines", {"mines": 5}, backwards, "verified"),
        ("stake/mines", {"mines": 5}, shifted(1), "inconclusive"),
        ("stake/mines", {"mines": 5}, shifted(2), "failed"),
        ("stake/keno", {}, backwards, "verified"),
        ("stake/keno", {}, shifted(-1), "inconclusive"),
        ("stake/keno", {}, shifted(1), "failed"),
        ("stake/packs", {}, backwards, "verified"),
        ("stake/dragon-tower", {"difficulty": "easy"}, levels_reversed, "verified"),
        ("stake/dragon-tower", {"difficulty": "easy"}, backwards, "failed"),
        ("stake/hilo", {}, lambda cards: cards[:3], "verified"),
        ("stake/hilo", {}, lambda cards: cards[1:4], "failed"),
        ("stake/baccarat", {}, lambda cards: cards[:4], "verified"),
        ("stake/flip", {}, lambda flips: flips[:2], "verified"),
        ("stake/limbo", {}, lambda x: f"{x:.2f}987", "verified"),
        ("stake/limbo", {}, lambda x: f"{x + 0.01:.2f}", "failed"),
        ("stake/pump", {"difficulty": "easy"}, lambda x: f"{x + 0.01:.2f}", "verified"),
        ("stake/pump", {"difficulty": "easy"}, lambda x: f"{x + 0.02:.2f}", "failed"),
        ("stake/pump", {"difficulty": "easy"}, lambda x: 1.02, "inconclusive"),
        ("stake/chicken", {"difficulty": "easy"}, lambda x: 0, "inconclusive"),
        ("stake/drill", {}, shifted(1), "failed"),
        ("duel/keno", {}, backwards, "verified"),
        ("duel/dice", {}, lambda x: round(x * 100), "inconclusive"),
        ("duel/dice", {}, lambda x: round(x * 100) + 1, "failed"),
        ("duel/crash", SIGNATURE, lambda x: f"{x:.2f}55", "verified"),
        ("duel/crash", SIGNATURE, lambda x: f"{x + 1:.2f}", "failed"),
        ("duel/crash", {"drand_signature": "ab" * 32}, lambda x: f"{x + 1:.2f}", "inconclusive"),
        ("duckdice/dice", {}, lambda x: x / 100, "inconclusive"),
        ("duckdice/dice", {}, lambda x: x + 1, "failed"),
        ("liqd/mines", {"mines": 5}, backwards, "inconclusive"),
        ("liqd/mines", {"mines": 5}, shifted(1), "failed"),
        ("housebets/keno", {}, lambda balls: sorted(shifted(1)(balls)), "inconclusive"),
        ("housebets/keno", {}, shifted(2), "failed"),
        ("housebets/coinflip", {}, {"H": "heads", "T": "tails"}.get, "unreadable"),
        ("housebets/coinflip", {}, {"H": "T", "T": "H"}.get, "failed"),
        ("bcgame/classic-dice", {}, lambda x: f"{x:.2f}73", "verified"),
        ("bcgame/keno", {}, sorted, "inconclusive"),
        ("bcgame/plinko", {}, lambda path: path[:12], "verified"),
        ("bcgame/plinko", {"rows": 12}, lambda path: path.count("R"), "unreadable"),
        ("bcgame/video-poker", {}, lambda cards: cards[:5], "verified"),
        ("bcgame/video-poker", {}, backwards, "inconclusive"),
        ("bcgame/video-poker", {}, lambda cards: [161, 180, 199, 218, 162], "unreadable"),
        ("bitsler/dice", {}, lambda x: 200, "inconclusive"),
        ("wolfbet/limbo", {}, lambda x: f"{x + 0.01:.2f}", "failed"),
        ("spribe/aviator", {}, lambda x: f"{x + 1:.2f}", "inconclusive"),
        ("500casino/towers", {"game_seed": "g", "difficulty": "easy"}, backwards, "failed"),
        ("500casino/towers", {"game_seed": "g", "difficulty": "hard"}, backwards, "inconclusive"),
    ],
)
def test_rewritten_results(scheme_id, params, rewrite, expected):
    bet = record(scheme_id, params)
    assert judged(bet) == "verified"
    rewritten = {**bet, "outcome": rewrite(bet["outcome"])}
    if expected == "unreadable":
        with pytest.raises(InputError, match="not in the form"):
            judged(rewritten)
    else:
        assert judged(rewritten) == expected


@pytest.mark.parametrize("edge", [2, 4])
@pytest.mark.parametrize("least", [1.02, 2, 50])
def test_bcgame_limbo_under_another_edge_is_inconclusive(edge, least):
    bet = record("bcgame/limbo", {"house_edge_percent": edge}, where=lambda x: x >= least)
    assert judged({**bet, "params": {}}) == "inconclusive"
    assert judged({**bet, "outcome": f"{bet['outcome'] * 1.1:.2f}"}) == "failed"


@pytest.mark.parametrize(
    ("old", "new", "params"),
    [
        ("bcgame/hilo-v1", "bcgame/hilo", {"cards": 6}),
        ("bcgame/coinflip-v1", "bcgame/coinflip", {"flips": 30}),
    ],
)
def test_a_bet_of_another_era_is_inconclusive(old, new, params):
    assert judged({**record(old, params), "scheme": new}) == "inconclusive"


@pytest.mark.parametrize(
    ("scheme_id", "expected"), [("windice/dice", "inconclusive"), ("duckdice/dice", "failed")]
)
def test_only_a_stated_commitment_rule_can_fail(scheme_id, expected):
    assert judged({**record(scheme_id), "commitment": "0a" * 32}) == expected


def test_a_bustadice_seed_of_another_form_is_unsupported():
    bet = record("bustadice/dice", server="1a" * 32 + "_" + "2b" * 32)
    assert judged(bet) == "verified"
    assert judged({**bet, "server_seed": "1a" * 32}) == "inconclusive undefined-outcome"
    with pytest.raises(UndefinedOutcomeError, match="unsupported server seed"):
        get_scheme("bustadice/dice").roll("1a" * 32, "player", 1)


@pytest.mark.parametrize(
    ("scheme_id", "client_seed", "params", "message"),
    [
        ("999dice/dice", "player", {}, "client seed: expected a whole number from -2147483648"),
        ("999dice/dice", str(2**31), {}, "client seed: expected a whole number"),
        ("rogervila/crash", "player", {"algorithm": "sha265"}, "algorithm: expected the name"),
        ("housebets/mines", "player", {"mines": 25}, "needs mines < tiles"),
    ],
)
def test_inputs_that_a_site_would_not_take(scheme_id, client_seed, params, message):
    with pytest.raises(InputError, match=message):
        get_scheme(scheme_id).roll("abcdef", client_seed, 0, params)
