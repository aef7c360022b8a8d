"""What a scheme means does not depend on how its formulas are written or its names are spelt."""

import pytest

from histories import kinds
from pfschemes import Verdict, get_scheme, verify
from schemes.files import CLIENT, COMMITMENT, SERVER, digest, write

SEEDS = {"server_seed": SERVER, "commitment": COMMITMENT, "client_seed": CLIENT}
FLIPS = 'join([["H", "T"][bits(1)] for flip in range(flips)])'


@pytest.mark.parametrize(
    "keys",
    [
        {"outcome": FLIPS},
        {"steps": f"{{path: '{FLIPS}'}}", "outcome": "path"},
        {"outcome": f"'({FLIPS})'"},
    ],
)
def test_text_is_counted_in_characters_wherever_it_is_joined(tmp_path, keys):
    scheme = write(tmp_path / "flips.yaml", params="{flips: {from: length}}", **keys)
    paths = [f"{digest(n)[0]:08b}"[: 3 + n % 5].translate({48: "H", 49: "T"}) for n in range(20)]
    rows = [{**SEEDS, "nonce": nonce, "outcome": path} for nonce, path in enumerate(paths)]
    assert verify(rows, scheme=str(scheme)).verdict is Verdict.VERIFIED


def corrections(report):
    found = (finding.details.get("diagnosis") for finding in report.findings)
    return {diagnosis["correction"] for diagnosis in found if diagnosis}


@pytest.mark.parametrize(
    ("parameter", "diagnosed"),
    [
        ("wedges: {default: 8}", set()),
        ("edge: {type: integer, default: 8}", set()),
        ("house_edge: {default: 8}", {"edge=10"}),
        ("rake: {default: 8, role: edge, unit: percent}", {"edge=10"}),
    ],
)
def test_only_an_edge_is_diagnosed_as_one(tmp_path, parameter, diagnosed):
    outcome = f"bits(16) % {parameter.partition(':')[0]}"
    scheme = write(tmp_path / "wheel.yaml", params=f"{{{parameter}}}", outcome=outcome)
    rows = [{**SEEDS, "nonce": n, "outcome": int.from_bytes(digest(n)[:2]) % 10} for n in range(40)]
    assert corrections(verify(rows, scheme=str(scheme))) == diagnosed


@pytest.mark.parametrize(
    ("game", "kind"),
    [
        ("Ultimate Dice", "inconclusive"),
        ("Classic Dice", "outcome-mismatch"),
        ("BC.Game classic_dice", "outcome-mismatch"),
    ],
)
def test_a_row_of_another_game_cannot_fail_a_scheme(game, kind):
    scheme = get_scheme("bcgame/classic-dice")
    rolls = scheme.roll_range(SERVER, CLIENT, range(20)).tolist()
    rows = [
        {**SEEDS, "nonce": n, "outcome": roll, "game": "Classic Dice"}
        for n, roll in enumerate(rolls)
    ]
    rows[7] |= {"game": game, "outcome": round(100 - rolls[7], 2)}
    assert kinds(verify(rows, scheme=scheme)) == {kind}


def test_facts_that_a_file_leaves_out_are_inferred(tmp_path):
    die = get_scheme(write(tmp_path / "dice.yaml")).result
    assert (die.kind, die.minimum, die.maximum, die.step) == ("die", 0, 100, 0.01)
    limbo = write(tmp_path / "limbo.yaml", outcome="floor(96 / (1 - fraction())) / 100")
    assert get_scheme(limbo).result.edge == 0.04


def test_a_new_outcome_does_not_inherit_the_facts_of_the_old(tmp_path):
    write(tmp_path / "base.yaml", result="{kind: die, minimum: 0, maximum: 100, step: 0.01}")
    child = write(tmp_path / "child.yaml", {}, extends="base.yaml", outcome="'[bits(1), bits(1)]'")
    assert get_scheme(child).result.kind is None
