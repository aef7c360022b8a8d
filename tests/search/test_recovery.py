"""Does the search find schemes that were computed apart from it, and only those?"""

import hashlib
import hmac
import random
import re
from functools import partial

import numpy as np
import pytest

import pfschemes
from pfschemes import Batch, Coded, identify
from pfschemes.search import sweep
from support import ROOT

from .sites import Site, crash, dice, leading, limbo, roulette, site_and_rng

search = partial(identify, use_catalogue=False)


def reproduced(scheme, bets):
    seeds = (Coded.of(bet.get(name, "") for bet in bets) for name in ("server_seed", "client_seed"))
    nonces = np.array([bet.get("nonce", 0) for bet in bets])
    outcomes = scheme.compute(Batch(len(bets), *seeds, nonces))
    return np.mean([got == bet["outcome"] for got, bet in zip(outcomes, bets, strict=True)])


def plain_site(outcome, **changes):
    """HMAC-SHA256 of "client:nonce"."""
    parts = {"algorithm": "sha256", "key": ["server"], "message": ["client", "nonce"]}
    parts |= {"separator": ":", "unhex": False, "offset": 0, "commit": ("sha256", False)}
    return Site(**(parts | changes), label="", outcome=outcome)


def modulo(digest):
    return leading(digest, 40) % 10000 / 100


@pytest.mark.parametrize(("seed", "game"), list(enumerate([dice, limbo, dice, roulette] * 2)))
def test_a_random_scheme_is_written_from_twenty_bets(seed, game, tmp_path):
    site, rng = site_and_rng(seed, game)
    path = tmp_path / "found.yaml"
    path.write_text(search(site.bets(rng, 20)).as_yaml())
    assert pfschemes.check_scheme(str(path)).ok
    scheme, further = pfschemes.get_scheme(path), site.bets(rng, 1000)
    assert reproduced(scheme, further) >= 0.99
    assert scheme.commit(further[0]["server_seed"]) == further[0]["commitment"]


def test_a_rare_recipe_is_found():
    site = plain_site(modulo, algorithm="sha224", separator="/", offset=2)
    best = search(site.bets(random.Random(1), 20)).matches[0]
    assert best.definition["message"] == "{client_seed}/{nonce|plus1|plus1}"


def test_mistyped_rows_do_not_hide_a_fit():
    bets = plain_site(limbo(random.Random(0))[1]).bets(random.Random(2), 20)
    for row in (0, 7, 12):
        bets[row]["outcome"] = 900 + row
    best = search(bets).matches[0]
    assert (best.matched, best.of) == (17, 20)
    assert [miss.line for miss in best.missed] == [1, 8, 13]


def test_rivals_come_with_how_often_they_differ():
    site = plain_site(lambda digest: leading(digest, 20) % 10000 / 100)
    bets = site.bets(random.Random(3), 40)
    unrejected = [
        bet
        for bet in bets
        if leading(site.digest(bet["server_seed"], bet["client_seed"], bet["nonce"]), 20) < 10**6
    ]
    best, *rivals = search(unrejected).matches
    assert best.formula == "roll = bits(20, below=10**6) % 10000; roll / 100"
    plain = next(rival for rival in rivals if rival.formula.startswith("roll = bits(20) %"))
    assert plain.differs == pytest.approx(1 - 10**6 / 2**20, abs=0.008)


def test_a_long_history_settles_rare_cases():
    site = plain_site(crash(None, one_in=33, bust=1)[1])
    best = search(site.bets(random.Random(4), 3000)).matches[0]
    assert best.matched == best.of == 3000
    assert "% 33 == 0" in best.formula


def test_a_chain_is_written_with_its_link():
    hashes = ["ab" * 32]
    for _ in range(19):
        hashes.append(hashlib.sha256(hashes[-1].encode()).hexdigest())
    outcome = crash(None)[1]
    rounds = [
        {"hash": seed, "outcome": outcome(hmac.digest(b"salt", bytes.fromhex(seed), "sha512"))}
        for seed in hashes
    ]
    best = search(rounds, client_seed="salt").matches[0]
    assert best.matched == 20
    assert best.definition["chain"] == {"algorithm": "sha256", "of": "{server_seed}"}


@pytest.mark.parametrize(("game", "count"), [(dice, 20), (limbo, 3), (roulette, 5), (dice, 2)])
def test_random_results_never_convince(game, count):
    site, rng = site_and_rng(count, game)
    bets = [{**bet, "outcome": site.outcome(rng.randbytes(32))} for bet in site.bets(rng, count)]
    found = identify(bets)
    assert not found
    assert all(fit.chance > 0.01 for fit in found.unconvincing)


@pytest.mark.parametrize("copies", [1, 20])
def test_one_bet_never_convinces_however_rare_or_repeated(copies):
    outcome = pfschemes.get_scheme("stake/keno").roll("server", "client", 1)
    bet = {"server_seed": "server", "client_seed": "client", "nonce": 1, "outcome": outcome}
    found = identify([bet] * copies)
    assert not found
    assert [(fit.id, fit.chance) for fit in found.unconvincing] == [("stake/keno", 1)]


def test_a_scheme_that_ignores_the_nonce_gets_no_credit_for_a_repeated_result():
    roll = pfschemes.get_scheme("satoshidice/dice-2012").roll("server", "client")
    bets = [{"nonce": nonce, "outcome": roll} for nonce in range(20)]
    assert not identify(bets, server_seed="server", client_seed="client")


def made_up_bets(scheme, count, rng):
    vector = scheme.vectors[0]
    params = {name: value for name, value in (vector.params or {}).items() if name in scheme.params}
    seeds = [rng.randbytes(32).hex() for _ in range(1 if "nonce" in scheme.inputs else count)] * (
        count if "nonce" in scheme.inputs else 1
    )
    if "_" in vector.server_seed:
        seeds = [f"{seed}_{seed}" for seed in seeds]
    client = vector.client_seed or scheme.defaults.get("client_seed", scheme.constants.get("salt"))
    nonces = np.arange(count) if "nonce" in scheme.inputs else None
    outcomes = scheme.compute(Batch(count, Coded.of(seeds), client, nonces, params)).tolist()
    return [
        {"server_seed": seed, "client_seed": client or "", "outcome": outcome}
        | ({} if nonces is None else {"nonce": row})
        for row, (seed, outcome) in enumerate(zip(seeds, outcomes, strict=True))
    ]


# All but 1% of its results are found, so chance decides on which side of 99% it falls.
ON_THE_EDGE = "rogervila/crash"


def single_number_schemes():
    schemes, _ = pfschemes.default_catalogue().load()
    return [
        scheme.id
        for scheme in schemes
        if isinstance(scheme.vectors[0].outcome, int | float) and scheme.id != ON_THE_EDGE
    ]


def documented_outsiders():
    text = (ROOT / "docs/identify.md").read_text(encoding="utf-8")
    section = text.split("### Catalogue schemes outside the search")[1].split("\n## ")[0]
    return re.findall(r"`([\w-]+/[\w-]+)`", section.partition(f"`{ON_THE_EDGE}`")[0])


def test_the_outsiders_in_the_docs_exist():
    assert set(documented_outsiders()) <= set(single_number_schemes())


@pytest.mark.parametrize("name", single_number_schemes())
def test_the_catalogue_lies_in_the_search_unless_the_docs_say_not(name, monkeypatch):
    # The later passes are for slips and rare recipes, and would only make the misses slow.
    monkeypatch.setattr(sweep, "_PASSES", sweep._PASSES[:2])
    scheme, rng = pfschemes.get_scheme(name), random.Random(name)
    # Twenty rounds of crash seldom show its instant bust.
    bets = made_up_bets(scheme, 200 if scheme.game == "crash" else 20, rng)
    if any(bet["outcome"] is None for bet in bets):
        pytest.skip("it needs an extra")
    found = search(bets)
    inside = found and reproduced(found.matches[0].scheme, made_up_bets(scheme, 2000, rng)) >= 0.99
    assert bool(inside) == (name not in documented_outsiders())
