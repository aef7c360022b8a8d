"""What must hold for every file of the catalogue, hash chains included."""

import json
import re
from collections import defaultdict
from fractions import Fraction
from math import comb

import pytest

from pfschemes import Verdict, default_catalogue, get_scheme, verify
from pfschemes.lint.facts import false_facts
from pfschemes.schemes.catalogue import scheme_files
from pfschemes.schemes.validation import schema_faults
from pfschemes.schemes.yamlfile import read_yaml
from support import ROOT, SHARED, needs_shared

FOLDERS = (ROOT / "schemes", ROOT / "plugins/pfschemes_casinos/schemes")
FILES = dict(file for folder in FOLDERS for file in scheme_files(folder))
IDS = sorted(name for name in FILES if not re.search(r"(^|/)_", name))
BEST_FIRST = ["live", "operator", "peer", "documented"]
# DiceSim describes these, but its one example is for SHA-512.
WITHOUT_AN_EXAMPLE = {"dicesim/dice-sha256", "dicesim/throughput-sha256"}
ALIASES = {"bustabit/dice": "primedice/dice-legacy", "primedice/dice": "primedice/dice-legacy"}


def outside_results(scheme_id):
    path = SHARED / "vectors" / f"{ALIASES.get(scheme_id, scheme_id)}.jsonl"
    return list(map(json.loads, path.read_bytes().splitlines())) if path.exists() else []


def best_grade(kinds):
    return min(({*kinds} - {"computed"}) | {"documented"}, key=BEST_FIRST.index)


@pytest.mark.parametrize("name", FILES)
def test_each_file_follows_the_schema_that_it_names(name):
    path = FILES[name]
    keys, _, faults = read_yaml(path)
    assert faults == []
    assert schema_faults(keys) == []
    first = path.read_text(encoding="utf-8").splitlines()[0]
    named = path.parent / first.removeprefix("# yaml-language-server: $schema=")
    assert named.resolve() == ROOT / "schemes/schema.json"


def test_every_scheme_loads_and_has_a_title_of_its_own():
    schemes, problems = default_catalogue().load()
    assert problems == []
    assert [scheme.id for scheme in schemes] == IDS
    assert len({scheme.definition.keys["title"] for scheme in schemes}) == len(IDS)


@pytest.mark.parametrize("scheme_id", IDS)
def test_no_grade_is_better_than_its_vectors(scheme_id):
    scheme = get_scheme(scheme_id)
    assert scheme.definition.keys["sources"]
    assert all(vector.evidence == "computed" or vector.source for vector in scheme.vectors)
    earned = best_grade(vector.evidence for vector in scheme.vectors)
    if scheme_id in WITHOUT_AN_EXAMPLE:
        earned = get_scheme("dicesim/dice-sha512").evidence
    assert BEST_FIRST.index(scheme.evidence) >= BEST_FIRST.index(earned)


@needs_shared
@pytest.mark.parametrize("scheme_id", [name for name in IDS if not name.startswith("dicesim/")])
def test_quoted_results_are_the_outside_ones(scheme_id):
    scheme = get_scheme(scheme_id)
    outside = [
        (bet["server_seed"], bet.get("nonce"), bet["outcome"], bet["evidence"])
        for bet in outside_results(scheme_id)
    ]
    for vector in scheme.vectors:
        quoted = (vector.server_seed, vector.nonce, vector.outcome, vector.evidence)
        assert vector.evidence == "computed" or quoted in outside


@pytest.mark.parametrize("scheme_id", IDS)
def test_the_eras_of_a_game_share_a_nonce_counter(scheme_id):
    scheme = get_scheme(scheme_id)
    counting = [era for era in default_catalogue().eras(scheme) if "nonce" in era.inputs]
    assert {era.nonces.counter for era in counting} <= {scheme.nonces.counter}


def test_games_share_a_counter_only_where_that_is_known():
    sharing = defaultdict(set)
    for scheme in default_catalogue().load()[0]:
        sharing[scheme.nonces.counter].add(scheme.game)
    assert {name for name, games in sharing.items() if len(games) > 1} == {
        "bitsler",
        "liqd",
        "stake",
    }


@needs_shared
def test_every_scheme_that_the_outside_data_names_is_here():
    text = "".join(path.read_text(encoding="utf-8") for path in (SHARED / "sites").glob("*.md"))
    sites = {name.partition("/")[0] for name in IDS}
    named = {
        name for name in re.findall(r"`([\w-]+/[\w-]+)`", text) if name.partition("/")[0] in sites
    }
    named |= {f"{path.parent.name}/{path.stem}" for path in SHARED.glob("vectors/*/*.jsonl")}
    assert named <= set(IDS)


@needs_shared
def test_every_outside_result_and_commitment_verifies():
    files = sorted(SHARED.glob("vectors/*/*.jsonl"))
    records = [json.loads(line) for path in files for line in path.read_bytes().splitlines()]
    committed = {bet["commitment"].lower() for bet in records if "commitment" in bet}
    report = verify(*files, max_steps=0)
    counts = report.as_dict()
    assert counts["outcomes"] == {"matched": 3505, "mismatched": 0, "unchecked": 0}
    assert counts["commitments"]["mismatched"] == 0
    assert counts["commitments"]["matched"] >= len(committed)
    assert report.verdict is Verdict.INCOMPLETE
    assert "inconclusive" not in {finding.kind for finding in report.findings}


@needs_shared
@pytest.mark.parametrize(
    ("game", "constant"),
    [
        *((game, "multipliers") for game in ("bars", "cases", "chicken", "plinko", "pump")),
        *((game, "multipliers") for game in ("tarot", "wheel")),
        ("blue-samurai", "symbols"),
        ("darts", "boards"),
        ("packs", "ids"),
    ],
)
def test_stakes_tables_are_the_outside_ones(game, constant):
    table = json.loads((SHARED / f"sites/stake-tables/{game}.json").read_bytes())
    expected = [row[:2] for row in table] if game == "packs" else table
    assert get_scheme(f"stake/{game}").constants[constant] == expected


def test_the_wheel_and_plinko_tables_return_about_99_percent():
    for wheels in get_scheme("stake/wheel").constants["multipliers"].values():
        for segments, values in wheels.items():
            assert sum(values) / int(segments) == pytest.approx(0.99)
    for boards in get_scheme("stake/plinko").constants["multipliers"].values():
        for rows, values in ((int(rows), values) for rows, values in boards.items()):
            assert values == values[::-1]
            mean = sum(comb(rows, slot) * value for slot, value in enumerate(values)) / 2**rows
            assert 0.9885 < mean < 0.9925


@pytest.mark.parametrize(("game", "tiles"), [("pump", 25), ("chicken", 20)])
def test_the_step_tables_follow_their_formula(game, tiles):
    tables = get_scheme(f"stake/{game}").constants["multipliers"]
    for difficulty, hazards in {"easy": 1, "medium": 3, "hard": 5, "expert": 10}.items():
        assert len(tables[difficulty]) == tiles - hazards + 1
        for k, value in list(enumerate(tables[difficulty]))[1:]:
            exact = Fraction(98 * comb(tiles, k), 100 * comb(tiles - hazards, k))
            assert abs(Fraction(str(value)) - exact) <= Fraction(1, 200)


@pytest.mark.parametrize("scheme_id", IDS)
def test_each_scheme_states_true_facts(scheme_id):
    scheme = get_scheme(scheme_id)
    assert scheme.stated_result.kind
    assert list(false_facts(scheme)) == []
    for section in (scheme.definition.keys, scheme.definition.keys.get("bet", {})):
        for name, keys in section.get("params", {}).items():
            assert "edge" not in name or (keys["role"], "unit" in keys) == ("edge", True)


@needs_shared
@pytest.mark.parametrize("scheme_id", IDS)
def test_the_seeds_of_all_real_bets_have_the_stated_shape(scheme_id):
    scheme = get_scheme(scheme_id)
    for bet in outside_results(scheme_id):
        if bet["evidence"] == "live":
            assert "seeds" in scheme.definition.keys
            assert scheme.seed_shape.fits(bet["server_seed"])
