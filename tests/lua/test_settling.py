"""Runs against books kept here, with `hmac` and fractions."""

import csv
import hashlib
import hmac
import json
from fractions import Fraction

import pytest

import pfschemes
from pfschemes_lua import ScriptError

SERVER, CLIENT = "dicesim-example-server-seed-0001", "my-client-seed"
RESTLESS = """chance = 49.5 nextbet = 0.001
function dobet()
  bethigh = math.random() < 0.5
  chance = bets % 2 == 0 and math.random(100, 9800) / 100 or 1 + math.random() * 97
  nextbet = win and balance / 7000 or nextbet * 1.1
  if math.random(RARITY) == 1 then resetseed() end
end"""


def roll(server, nonce, cursor=0, slot=0):
    digest = hmac.digest(server.encode(), f"{CLIENT}:{nonce}:{cursor}".encode(), "sha512")
    return Fraction(int.from_bytes(digest[4 * slot : 4 * slot + 4]) * 10001 >> 32, 100)


@pytest.mark.parametrize("rarity", [1, 5, 2000])
def test_a_restless_script_agrees_with_exact_books(play, tmp_path, rarity):
    path = tmp_path / "bets.csv"
    summary = play(RESTLESS.replace("RARITY", str(rarity)), bets=3000, history=path)
    profit = wagered = peak = drawdown = 0
    nonces = {}
    for bet in csv.DictReader(path.read_text().splitlines()):
        seed, stake, target = bet["server_seed"], Fraction(bet["stake"]), Fraction(bet["target"])
        nonces[seed] = nonces.get(seed, -1) + 1
        outcome, over = roll(seed, nonces[seed]), bet["condition"] == "over"
        assert (Fraction(bet["outcome"]), int(bet["nonce"])) == (outcome, nonces[seed])
        assert bet["commitment"] == hashlib.sha256(seed.encode()).hexdigest()
        won = outcome > target if over else outcome < target
        profit += round(won * stake * 99 / (100 - target if over else target), 40) - stake
        wagered, peak = wagered + stake, max(peak, profit)
        drawdown = max(drawdown, peak - profit)
    assert (summary["bets"], summary["seeds"]) == (3000, len(nonces))
    assert summary["profit"] == float(profit)
    assert summary["balance"] == float(100 + profit)
    assert summary["wagered"] == float(wagered)
    assert summary["max_drawdown"] == pytest.approx(drawdown, abs=1e-13)


def test_tenths_add_up_with_no_drift(play):
    script = """chance = 49.5 bethigh = false nextbet = 0.1
    function dobet() assert(profit == (wins - losses) / 10 and wagered == bets / 10) end"""
    summary = play(script, bets=40_000, balance="1000000")
    wins = sum(roll(SERVER, nonce) < Fraction("49.5") for nonce in range(40_000))
    assert summary["balance"] == float(1_000_000 + Fraction(2 * wins - 40_000, 10))


@pytest.mark.parametrize(
    ("bet", "wins"),
    [
        ("chance = 72.52 bethigh = false", 0),
        ("chance = 72.520001 bethigh = false", 1),
        ("chance = 27.48", 0),
        ("chance = 100 - 72.52", 0),
        ("chance = 27.480001", 1),
    ],
)
def test_a_tie_loses(play, bet, wins):
    assert play(f"{bet} nextbet = 1 function dobet() end", bets=1)["wins"] == wins


@pytest.mark.parametrize(
    ("stake", "balance", "bets"),
    [("0.1", "0.3", 3), ("0.1 * 3", "0.3", 1), ("2", "1", 0), ("1/0", "1", 0)],
)
def test_a_run_ends_when_the_stake_exceeds_the_balance(play, stake, balance, bets):
    summary = play(f"chance = 0.01 nextbet = {stake} function dobet() end", balance=balance)
    assert (summary["bets"], summary["ended"]) == (bets, "ruin")
    assert summary["balance"] == (0 if bets else 1)


def test_all_in_stakes_the_whole_balance(play):
    script = (
        "chance = 77 bethigh = false nextbet = 1 function dobet() nextbet = balance chance = 1 end"
    )
    summary = play(script, bets=2)
    assert (summary["bets"], summary["balance"], summary["profit"]) == (2, 0, -100)


def test_throughput_takes_roll_k_of_one_nonce(play, tmp_path):
    script = "chance = 50 nextbet = 0 function dobet() print(lastBet.Roll) end"
    printed = play(script, bets=3001, scheme="dicesim/throughput-sha512")["printed"]
    assert list(map(Fraction, printed)) == [roll(SERVER, 0, *divmod(k, 8)) for k in range(3001)]
    with pytest.raises(pfschemes.InputError, match="no bet history"):
        play(script, scheme="dicesim/throughput-sha512", history=tmp_path / "bets.csv")


@pytest.mark.parametrize(
    ("scheme", "params", "name"),
    [
        ("dicesim/dice-sha512", {}, "bets.jsonl"),
        ("dicesim/dice-sha256", {"edge": "0.025"}, "bets.csv"),
        ("primedice/dice", {"edge": "0.02"}, "bets.jsonl"),
        ("duel/dice", {}, "bets.csv"),
        ("duckdice/dice", {}, "bets.csv"),
        ("yolodice/dice", {}, "bets.csv"),
        ("cryptogames/dice", {}, "bets.csv"),
        ("liqd/dice", {}, "bets.jsonl"),
    ],
)
def test_the_history_is_verified_and_matches_the_books(play, tmp_path, scheme, params, name):
    path = tmp_path / name
    options = {"server_seed": "5a" * 32, "client_seed": 'a "100%", seed', "params": params}
    summary = play(
        RESTLESS.replace("RARITY", "40"), bets=300, scheme=scheme, history=path, **options
    )
    report = pfschemes.verify(path, params=params).as_dict()
    assert (report["verdict"], report["payouts"]["matched"]) == ("verified", 300)
    lines = path.read_text().splitlines()
    bets = csv.DictReader(lines) if name.endswith(".csv") else map(json.loads, lines)
    profit = sum(Fraction(bet["payout"]) - Fraction(bet["stake"]) for bet in bets)
    assert summary["profit"] == pytest.approx(profit, abs=1e-13)


def test_high_is_measured_from_the_schemes_top_roll(play):
    script = """chance = 49.5 nextbet = 1
    function dobet() assert(win == (lastBet.Roll > 50.49) and math.abs(currentprofit) == 1) end"""
    assert play(script, bets=30_000, balance=10**5, scheme="primedice/dice")["bets"] == 30_000


def own_scheme(**bet):
    keys = {"title": "Own dice", "extends": "dicesim/dice-sha512", "bet": bet}
    return pfschemes.default_catalogue().define("own/dice", keys)


UNDER = "outcome <= target if condition == 'under' else outcome >= target"


def test_a_rule_with_winning_ties_and_a_cap(play):
    scheme = own_scheme(
        wins=UNDER, multiplier="min(3, 99 / (target if condition == 'under' else 100 - target))"
    )
    script = """chance = 27.48 nextbet = 1
    function dobet() print(currentprofit) chance, bethigh = 30.46, false end"""
    assert play(script, bets=2, scheme=scheme)["printed"] == ["2", "2"]


def test_a_bet_that_the_rule_refuses_or_settles_otherwise_is_an_error(play):
    script = "chance = 50 bethigh = false nextbet = 1 function dobet() chance += 10 end"
    scheme = own_scheme(wins=UNDER, multiplier="99 / target", requires=["target < 75"])
    with pytest.raises(ScriptError, match=r"bet 4, low at chance 80, is refused: .*target < 75"):
        play(script, scheme=scheme)
    scheme = own_scheme(wins=UNDER, multiplier="5 if target == 60 else 99 / target")
    with pytest.raises(ScriptError, match="bet 2, low at chance 60, is refused"):
        play(script, scheme=scheme)


@pytest.mark.parametrize("scheme", ["stake/limbo", "stake/mines", "satoshidice/dice-2012"])
def test_other_games_are_refused(play, scheme):
    with pytest.raises(pfschemes.InputError, match="not a dice scheme"):
        play("chance = 50", scheme=scheme)


def test_the_chance_of_ruin_is_the_gamblers(play):
    script = "chance = 49.5 nextbet = 1 function dobet() if balance == 4 then stop() end end"
    runs = play(script, bets=1000, balance=1, runs=400)["runs"]
    odds = Fraction(5051, 4950)
    low, high = runs["chance_of_ruin_95"]
    assert low < (odds**4 - odds) / (odds**4 - 1) < high < low + 0.1
    assert runs["ruined"] + runs["in_profit"] == runs["count"] == 400


@pytest.mark.parametrize("high", ["true", "false"])
def test_a_chance_finer_than_the_rolls_cannot_beat_the_house(play, high):
    script = f"chance = CHANCE nextbet = 0.001 bethigh = {high} function dobet() end"
    fine, whole = (play(script.replace("CHANCE", text), bets=30_000) for text in ("1e-6", "0.01"))
    assert fine["wins"] > 0
    assert fine["profit"] == whole["profit"] == pytest.approx(fine["wins"] * 9.9 - 30)


@pytest.mark.parametrize("sides", [100, 1024, 10**6])
def test_a_die_that_states_no_facts_has_the_scale_that_its_parameters_give(play, sides):
    wins = UNDER.replace("<=", "<")
    keys = {
        "extends": "dicesim/_generator",
        "digest": {"algorithm": "hmac-sha512", "key": "{server_seed}"},
        "params": {"sides": {"type": "integer", "default": 100}},
        "outcome": "floor(fraction() * sides)",
        "bet": {"wins": wins, "multiplier": "0.98 * sides / target"},
    }
    script = "chance = 25 bethigh = false nextbet = 1 function dobet() end"
    scheme = pfschemes.default_catalogue().define("own/sides", keys)
    summary = play(script, bets=200, balance=1000, scheme=scheme, params={"sides": sides})
    won = sum(roll(SERVER, nonce) < 25 for nonce in range(200))
    assert (summary["wins"], summary["house_edge"]) == (won, 0.02)
    assert summary["profit"] == pytest.approx(3.92 * won - 200)
