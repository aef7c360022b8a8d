"""Commit, bet, rotate and reveal. Results are checked against `hmac` alone."""

import json
from decimal import Decimal

import pytest

import pfschemes
from histories import dice, sha256
from pfschemes import House, InputError, PfschemesError, Verdict
from pfschemes.house.rules import refuse_unfit
from pfschemes.lint.vectors import vector_params

UNDER = {"target": "49.5", "condition": "under"}


@pytest.fixture
def house(tmp_path):
    with House(tmp_path / "house.db", "dicesim/dice-sha512") as house:
        house.open()
        yield house


def test_bets_follow_from_the_seed_that_was_committed_to(house):
    shown = house.open()
    # Enough to cross several of the runs that are rolled ahead.
    bets = [house.bet("lucky") for _ in range(200)]
    rotation = house.rotate()
    assert sha256(rotation.revealed) == shown.commitment == bets[0].commitment
    assert rotation.commitment == shown.next_commitment != rotation.next_commitment
    expected = [(nonce, dice(rotation.revealed, "lucky", nonce)) for nonce in range(200)]
    assert [(bet.nonce, bet.outcome) for bet in bets] == expected


def test_rotation_restarts_the_nonce_on_the_next_seed(house):
    house.bet("lucky")
    house.rotate()
    bet = house.bet("lucky")
    assert (bet.nonce, bet.outcome) == (0, dice(house.rotate().revealed, "lucky", 0))
    assert [sha256(seed.server_seed) for seed in house.revealed()][1] == bet.commitment


def test_each_client_seed_resumes_where_it_was(house):
    assert [house.bet(seed).nonce for seed in "aabab"] == [0, 1, 0, 2, 1]


def test_players_have_their_own_seeds_nonces_and_ids(house):
    assert house.open("ada").commitment != house.open().commitment
    house.bet("lucky", bet_id="1")
    assert house.bet("lucky", player="ada", bet_id="1").nonce == 0
    house.rotate("ada")
    assert [record["player"] for record in house.export()] == ["ada"]
    assert (house.pending(), house.pending("ada")) == (1, 0)
    house.rotate()
    report = pfschemes.verify(house.export())
    assert (report.verdict, report.bets) == (Verdict.VERIFIED, 2)


def test_no_client_seed_is_taken_before_a_commitment_is_shown(house):
    with pytest.raises(InputError, match="has not been shown a commitment"):
        house.bet("lucky", player="ada")


def test_a_retry_gives_the_same_bet_even_after_a_rotation(house):
    first = house.bet("lucky", UNDER, bet_id="x", stake="1.50")
    assert house.bet("lucky", UNDER, bet_id="x", stake=Decimal("1.5")) == first
    assert house.bet("lucky").nonce == 1
    house.rotate()
    assert house.bet("lucky", UNDER, bet_id="x", stake=1.5) == first
    with pytest.raises(InputError, match="differs in its stake"):
        house.bet("lucky", UNDER, bet_id="x", stake=2)


def test_payouts_follow_the_rule(house):
    bets = [house.bet("lucky", UNDER, stake=f"0.0{n}") for n in range(1, 100)]
    for bet in bets:
        assert Decimal(bet.payout) == Decimal(bet.stake) * 2 * (bet.outcome < 49.5)
    house.rotate()
    assert pfschemes.verify(house.export()).payouts == (99, 0, 0)


@pytest.mark.parametrize(
    ("request_", "said"),
    [
        ({"client_seed": ""}, "1 to 1,000 characters"),
        ({"client_seed": "a\nb"}, "control character"),
        ({"client_seed": 5}, "must be text"),
        ({"params": {"rows": 3}}, 'no parameter "rows"'),
        ({"stake": "1"}, "is missing"),
        ({"stake": "-1", "params": UNDER}, "stake: expected"),
        ({"stake": "0.000000001", "params": UNDER}, "stake: expected"),
        ({"stake": "1", "params": {**UNDER, "condition": "near"}}, "condition"),
        ({"commitment": "ab" * 32}, "the seed in play has the commitment"),
    ],
)
def test_a_refused_bet_uses_no_nonce(house, request_, said):
    with pytest.raises(InputError, match=said):
        house.bet(**{"client_seed": "lucky", **request_})
    assert house.bet("lucky").nonce == 0


@pytest.mark.parametrize("client_seed", [" a ", "000123", "1e5", "'); DROP TABLE bets; --", "ü🎲"])
def test_any_client_seed_survives_the_round_trip(cli, house, tmp_path, client_seed):
    database = tmp_path / "house.db"
    bet = cli("house", "bet", database, f"--client-seed={client_seed}", "--json").json
    seed = cli("house", "rotate", database, "--json").json["revealed"]
    assert bet["outcome"] == dice(seed, client_seed, 0)
    (tmp_path / "bets.jsonl").write_text(cli("house", "export", database).out)
    assert cli("verify", tmp_path / "bets.jsonl").code == 0


def test_a_client_seed_that_would_replay_results_is_refused(tmp_path):
    with House(tmp_path / "house.db", "duckdice/dice") as house:
        house.open()
        house.bet("a")
        with pytest.raises(InputError, match="could repeat results"):
            house.bet("a1")
        house.rotate()
        assert house.bet("a1").client_seed == "a1"


def runs(scheme):
    try:
        refuse_unfit(scheme)
    except PfschemesError:
        return False
    return True


@pytest.mark.parametrize(
    "scheme", [*filter(runs, pfschemes.default_catalogue().load()[0])], ids=str
)
def test_every_seed_pair_scheme_exports_a_verified_history(tmp_path, scheme):
    vector = scheme.vectors[0]
    hashed = scheme.committer.uses
    params = {k: v for k, v in vector_params(scheme, vector).items() if k not in hashed}
    with House(tmp_path / "house.db", scheme) as house:
        house.open()
        for _ in range(2):
            bets = [house.bet(vector.client_seed, params) for _ in range(3)]
            assert bets[0].nonce == scheme.nonces.first[0]
            house.rotate()
        lines = "\n".join(map(json.dumps, house.export()))
    report = pfschemes.verify(pfschemes.Source("bets.jsonl", lines.encode()))
    assert (report.verdict, report.bets) == (Verdict.VERIFIED, 6), report.findings


@pytest.mark.parametrize(
    ("scheme", "said"), [("bustabit/crash", "is a hash chain"), ("duel/crash", "duel/crash has")]
)
def test_other_schemes_are_refused_before_a_file_is_made(cli, tmp_path, scheme, said):
    result = cli("house", "open", tmp_path / "house.db", "--scheme", scheme)
    assert (result.code, list(tmp_path.iterdir())) == (2, [])
    assert said in result.err
