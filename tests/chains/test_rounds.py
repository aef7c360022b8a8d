"""Which rounds of a history are anchored, which are broken, and which are neither."""

import json
import random

import numpy as np
import pytest

import pfschemes
from chains.reference import STAKE_SALT, chain_from, previous_of_bytes, stray
from pfschemes._util.jobs import no_progress
from pfschemes.audit.chains import kind_of
from pfschemes.chains.checkpoints import Checkpoints, write_checkpoints
from pfschemes.chains.link import Link
from pfschemes.chains.rounds import check_rounds
from support import SHARED, needs_shared

BROKEN, NOT_REACHED, INCONCLUSIVE = "chain-broken", "chain-not-reached", "inconclusive"
# A chain of 3,000 games, with checkpoints up to game 2,000, and one that has no anchor.
TRUE = chain_from(stray("true"), 3_010)
OTHER = chain_from(stray("other"), 3_000)
V1 = chain_from("e302c7f0419c88df837df4eee345cefb3c35520a49019e3d3494e8adcd0ad5b0", 3)
VX_END = chain_from(
    "86c808ac480d261de1d6481520cdd0064327a25c0da4f8109dd8ea7cce0662e6", 2, previous_of_bytes
)


@pytest.fixture(scope="module")
def catalogue(tmp_path_factory):
    folder = tmp_path_factory.mktemp("schemes")
    anchor = {"hash": TRUE[0], "length": 3_000, "salt": STAKE_SALT}
    anchors = {"numbered": [{**anchor, "game": 0}], "unnumbered": [anchor], "adrift": []}
    anchors["endless"] = [{"hash": TRUE[0]}]
    for name, found in anchors.items():
        chain = {"algorithm": "sha256", "anchors": found}
        keys = {"title": name, "extends": "stake/crash", "chain": chain}
        (folder / f"{name}.yaml").write_text(json.dumps(keys))
    hashes = [bytes.fromhex(game_hash) for game_hash in TRUE[:2_001:100]]
    write_checkpoints(Checkpoints("sha256 {server_seed}", hashes, 2_000, 100), folder)
    return pfschemes.Catalogue([folder])


@pytest.fixture
def check(catalogue):
    """Checks rows of (game, hash) or (game, hash, salt); the result gains each row's `kinds`."""

    def run(rows, scheme="numbered", max_steps=None):
        games, hashes, salts = zip(*((*row, None)[:3] for row in rows), strict=True)
        result = check_rounds(
            *(catalogue.get(scheme), hashes, games, salts),
            max_steps=max_steps,
            progress=no_progress,
            catalogue=catalogue,
        )
        parts = [np.flatnonzero(result.anchored), *(problem.rows for problem in result.problems)]
        assert sorted(np.concatenate(parts)) == list(range(len(rows)))
        result.kinds = {
            int(row): kind_of(problem) for problem in result.problems for row in problem.rows
        }
        result.broken = {row for row, kind in result.kinds.items() if kind == BROKEN}
        return result

    return run


def games(first, last, chain=TRUE):
    return [(game, chain[game]) for game in range(first, last + 1)]


def unnumbered(rows):
    return [(None, *rest) for _, *rest in rows]


def replaced(rows, *places):
    return [
        (game, stray(n) if n in places else game_hash) for n, (game, game_hash) in enumerate(rows)
    ]


def test_order_case_gaps_and_repeats_change_nothing(check):
    rows = [*games(2_500, 2_510), *games(5, 9)[::-1], (7, TRUE[7].upper()), (None, TRUE[1_234])]
    result = check(rows)
    assert (result.kinds, result.links) == ({}, 14)


@pytest.mark.parametrize("scheme", ["numbered", "unnumbered", "adrift"])
@pytest.mark.parametrize("max_steps", [None, 0, 1, 30, 500])
def test_an_honest_history_is_never_accused(check, scheme, max_steps):
    for seed in range(40):
        rng = random.Random(seed)
        start = rng.randrange(1, 2_700)
        span = range(start, start + rng.choice([8, 30, 300]))
        rows = [(game, TRUE[game]) for game in rng.choices(span, k=rng.randrange(1, 40))]
        # The site then moves to a new chain, and goes on counting.
        rows += [(3_000 + game, OTHER[game]) for game in rng.choices(span, k=rng.choice([0, 1, 9]))]
        rows = rng.choice([rows, sorted(rows), sorted(rows, reverse=True)])
        result = check(rng.choice([rows, unnumbered(rows)]), scheme, max_steps)
        assert set(result.kinds.values()) <= {NOT_REACHED}, seed
        if max_steps is None and scheme != "adrift":
            assert result.anchored.tolist() == [game < 3_000 for game, _ in rows], seed


@pytest.mark.parametrize("scheme", ["numbered", "unnumbered", "adrift"])
@pytest.mark.parametrize("max_steps", [None, 0, 10])
@pytest.mark.parametrize("places", [{5}, {1}, {4, 5, 6}, {3, 8}])
def test_a_hash_between_linked_games_is_broken(check, scheme, max_steps, places):
    for rows in (games(2_195, 2_206), games(120, 131)[::-1]):
        assert check(replaced(rows, *places), scheme, max_steps).broken == places
        assert check(unnumbered(replaced(rows, *places)), scheme, max_steps).broken == places


def test_a_substituted_run_is_broken_though_it_links_to_itself(check):
    rows = [(10, TRUE[10]), *games(200, 202, OTHER), (900, TRUE[900])]
    assert check(rows, "adrift").broken == {1, 2, 3}


def test_two_series_with_the_same_numbers_do_not_break_each_other(check):
    assert not check(games(1, 20) + games(5, 15, OTHER), "adrift").broken
    assert not check([*games(1, 20), (7, OTHER[7], "another salt")], "adrift").broken


def test_a_stray_at_the_edge_is_broken_only_where_the_true_hash_is_known(check):
    assert check(replaced(games(50, 55), 0, 5)).kinds == {0: BROKEN, 5: BROKEN}
    assert check(replaced(games(2_050, 2_055), 0, 5)).kinds == {0: BROKEN, 5: NOT_REACHED}
    assert check(games(2_000, 2_001, OTHER)).kinds == {0: BROKEN, 1: NOT_REACHED}
    assert check(replaced(games(50, 55), 0, 5), max_steps=0).broken == set()
    assert check([(50, OTHER[50], "another salt")]).kinds == {0: NOT_REACHED}


def test_a_second_hash_for_a_game_is_broken(check):
    rows = [*games(50, 55), (52, OTHER[52])]
    assert check(rows).broken == check(rows, "adrift").broken == {6}


def test_a_replayed_or_skipped_hash_is_broken(check):
    assert check([*games(50, 55), (56, TRUE[20])]).kinds == {6: BROKEN}
    skipped = [*games(50, 51), (52, TRUE[53]), (53, TRUE[54])]
    assert check(skipped).kinds == {2: BROKEN, 3: INCONCLUSIVE}


def test_numbers_counted_from_elsewhere_are_inconclusive(check):
    result = check([(game - 2_499, game_hash) for game, game_hash in games(2_500, 2_502)])
    assert set(result.kinds.values()) == {INCONCLUSIVE}
    assert "game 1 has the hash of game 2500" in result.problems[0].message


def test_without_a_numbered_anchor_rows_must_keep_step(check):
    rows = [(game + 70, game_hash) for game, game_hash in games(10, 14)]
    assert check([*rows, (500, TRUE[15])], "unnumbered").kinds == {5: INCONCLUSIVE}


def test_an_anchor_binds_its_salt_and_length(check):
    rows = [(5, TRUE[5], STAKE_SALT), (6, TRUE[6], "another"), *games(3_000, 3_001)]
    result = check(rows)
    assert result.kinds == {1: INCONCLUSIVE, 3: INCONCLUSIVE}
    assert STAKE_SALT in result.problems[0].message


def test_max_steps_bounds_the_walk_to_a_checkpoint(check):
    assert check([(None, TRUE[105])], max_steps=5).kinds == {}
    assert "--max-steps 4" in check([(None, TRUE[105])], max_steps=4).problems[0].message
    assert check(games(100, 101), max_steps=0).kinds == {0: NOT_REACHED, 1: NOT_REACHED}


def test_a_huge_max_steps_is_no_limit(check):
    rows = unnumbered(games(101, 2_000)[::150])
    for count in range(6, len(rows)):
        assert check(rows[:count], "endless", max_steps=10**30).anchored.all()


@pytest.mark.parametrize("text", ["", TRUE[51][:-1], TRUE[51] + " ", "z" * 64, "é" * 64])
def test_a_mangled_hash_accuses_nobody(check, text):
    result = check([(50, TRUE[50]), (51, text), (52, TRUE[52])])
    assert (result.kinds, result.malformed.tolist()) == ({1: INCONCLUSIVE}, [False, True, False])
    assert check([(10**18, text)]).kinds == {0: INCONCLUSIVE}


def test_rows_of_other_eras_are_named_and_not_accused(check):
    rows = [*enumerate(V1, 4_541_408), *enumerate(VX_END, 12_279_449)]
    for scheme, current in ("crash-v2", {"bustabit/crash": [6]}), ("crash", {}):
        result = check(rows, f"bustabit/{scheme}")
        eras = {name: found.tolist() for name, found in result.other_era.items()}
        assert eras == {"bustabit/crash-v1": [0, 1, 2, 3], "bustabit/crash-vx": [4, 5], **current}
        assert result.anchored[6] == (scheme == "crash")
        assert set(result.kinds.values()) == {INCONCLUSIVE}


def test_a_number_that_an_unsearched_era_could_have_is_not_accused(check):
    # Game 5,000,000 of the old site lies beyond its checkpoints, and further than this walk goes.
    assert check([(5_000_000, stray(0))], "bustabit/crash-v2", 5_000).kinds == {0: NOT_REACHED}
    assert check([(2_000_000, stray(0))], "bustabit/crash-v2", 5_000).kinds == {0: BROKEN}


def test_a_derived_anchor_is_noted(check):
    game = "a3f3177d7bc5155051a1566c09378a2bf2c8b09e419d279b5e952277f0b25e15"
    result = check([(6_628_325, game)], "ethercrash/crash")
    assert result.anchored.all()
    assert "not the operator's commitment" in result.notes[0]


@pytest.fixture
def steps_taken(monkeypatch):
    taken, walk = [], Link.walk

    def counting(*arguments):
        at, steps = walk(*arguments)
        taken.append(steps)
        return at, steps

    monkeypatch.setattr(Link, "walk", counting)
    return taken


def test_each_link_is_walked_at_most_once(check, steps_taken):
    assert check(games(2_001, 3_000)[::7]).kinds == {}
    assert sum(steps_taken) <= 1_000


def test_strays_share_a_budget_and_a_finding(check, steps_taken):
    result = check(unnumbered([*enumerate(map(stray, range(5_000))), *games(2_900, 2_901)]))
    assert sum(steps_taken) < 2_100_000
    assert [(kind_of(problem), len(problem.rows)) for problem in result.problems] == [
        (NOT_REACHED, 5_000)
    ]
    assert result.anchored[-2:].all()


@needs_shared
def test_outside_histories():
    cases = SHARED / "histories" / "cases"
    assert pfschemes.verify(cases / "honest" / "whole-chain.csv", max_steps=5_000).exit_code == 0
    report = pfschemes.verify(cases / "cheats" / "broken-link.csv", max_steps=5_000)
    assert [finding.kind for finding in report.findings] == [BROKEN]
