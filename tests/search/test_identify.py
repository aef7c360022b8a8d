"""The command, the catalogue stage, plugins' spaces, and the examples in the docs."""

import hashlib
import hmac
import json
import shlex
from types import ModuleType

import pytest

import pfschemes
from pfschemes import Catalogue, InputError, builtin, identify
from pfschemes.plugins import Plugin, Registry
from support import code_blocks

SERVER, CLIENT = "c0ffee" * 8, "player"
SEEDS = {"server_seed": SERVER, "client_seed": CLIENT}
OPTIONS = ("--server-seed", SERVER, "--client-seed", CLIENT)


def bets_of(name, count=20, params=None, **fields):
    outcomes = pfschemes.get_scheme(name).roll_range(SERVER, CLIENT, range(count), params)
    return [{"nonce": nonce, "outcome": roll, **fields} for nonce, roll in enumerate(outcomes)]


@pytest.fixture
def history(tmp_path):
    def save(bets):
        path = tmp_path / "bets.jsonl"
        path.write_text("".join(json.dumps(bet) + "\n" for bet in bets))
        return path

    return save


def catalogue_with(module):
    registry = Registry()
    registry.add(Plugin("core", "core", "pfschemes", True), lambda: builtin)
    registry.add(Plugin("acme", "acme", "acme"), lambda: module)
    return Catalogue(registry=registry)


def plugin_of(space):
    module = ModuleType("acme")
    module.pfschemes_search_spaces = pfschemes.hookimpl(lambda register: register("acme", space))
    return module


def test_the_catalogue_comes_first_and_can_be_hidden(cli, history):
    path = history(bets_of("duel/dice"))
    known = cli("identify", path, *OPTIONS, "--json")
    assert known.code == 0
    assert (
        known.json["matches"][0].items() >= {"scheme": "duel/dice", "matched": 20, "of": 20}.items()
    )
    hidden = cli("identify", path, *OPTIONS, "--json", "--no-catalogue").json["matches"]
    assert hidden[0]["definition"]["digest"]["key"] == "{server_seed|unhex}"
    assert not any(match["in_catalogue"] for match in hidden)


def test_parameters_are_guessed_or_read_from_the_records(tmp_path):
    found = identify(bets_of("stake/plinko", 40, {"rows": 12, "risk": "high"}), **SEEDS)
    assert (found.matches[0].id, found.matches[0].params) == (
        "stake/plinko",
        {"rows": 12, "risk": "high"},
    )
    (tmp_path / "plinko.yaml").write_text(found.as_yaml())
    assert pfschemes.check_scheme(str(tmp_path / "plinko.yaml")).ok
    edge = {"house_edge_percent": 4}
    best = identify(bets_of("bcgame/limbo", params=edge, **edge), **SEEDS).matches[0]
    assert (best.id, best.params) == ("bcgame/limbo", {})


def test_a_written_file_does_not_accuse_a_site(cli, history, tmp_path):
    out, bets = tmp_path / "site.yaml", bets_of("stake/limbo")
    assert cli("identify", history(bets), *OPTIONS, "--write", out).code == 0
    # Another site may differ in a rare case, in what it pays, and in how it commits.
    bets[0]["outcome"] += 1
    bets = [{**bet, "target": 1.01, "stake": 100, "payout": 50} for bet in bets]
    report = pfschemes.verify(bets, scheme=str(out), commitment="ab" * 32, **SEEDS)
    assert report.outcomes.mismatched == 1
    assert report.verdict is pfschemes.Verdict.INCOMPLETE


def test_seeds_are_joined_by_whatever_rule_commits_to_them(cli, history, tmp_path):
    commitment = hashlib.sha512(bytes.fromhex(SERVER)).hexdigest()
    bets = bets_of("stake/dice", commitment=commitment, client_seed=CLIENT)
    bets.append({**bets[0], "commitment": "0" * 128})
    seeds = tmp_path / "seeds.txt"
    seeds.write_text(f"{'ab' * 24}\n{SERVER}\n")
    found = cli("identify", history(bets), "--seeds", seeds, "--json").json
    rule = found["matches"][0]["definition"]["commitment"]
    assert rule == {"algorithm": "sha512", "of": "{server_seed|unhex}"}
    assert found["notes"] == [
        "left out 1 row: the server seed is not revealed; give --server-seed or --seeds"
    ]


def test_a_commitment_may_be_written_with_0x():
    commitment = hashlib.sha256(SERVER.encode()).hexdigest()
    written = f"0x{commitment.upper()}"
    typed = identify(bets_of("stake/dice"), commitment=written, **SEEDS)
    in_rows = identify(bets_of("stake/dice", commitment=written), **SEEDS)
    for found in (typed, in_rows):
        assert not found.notes
        assert commitment in found.as_yaml()


def test_a_commitment_that_no_rule_gives_is_noted():
    found = identify(bets_of("stake/dice"), commitment="12" * 32, **SEEDS)
    assert "not confirmed" in found.notes[0]
    assert "1212" not in found.as_yaml()


def test_rolls_in_hundredths_and_multipliers_as_text():
    rolls = [{**bet, "outcome": round(bet["outcome"] * 100)} for bet in bets_of("stake/dice")]
    assert identify(rolls, **SEEDS).matches[0].formula == "floor(fraction(32) * 10001)"
    texts = [{**bet, "outcome": f"{bet['outcome']:.2f}x"} for bet in bets_of("bitsler/limbo")]
    assert identify(texts, use_catalogue=False, **SEEDS).matches[0].matched == 20


def test_a_mix_of_games_is_no_match_but_is_pointed_out():
    found = identify(bets_of("stake/dice")[:10] + bets_of("stake/keno")[10:], **SEEDS)
    assert not found
    assert found.unconvincing[0].matched == 10
    assert "several games" in found.notes[0]
    with pytest.raises(InputError, match="none to write"):
        found.as_yaml()


def test_nothing_is_written_without_a_match(cli, history, tmp_path):
    result = cli(
        "identify", history(bets_of("stake/dice", 1)), *OPTIONS, "--write", tmp_path / "a.yaml"
    )
    assert result.code == 1
    assert "give more" in result.out
    assert not (tmp_path / "a.yaml").exists()


def test_an_existing_file_is_replaced_only_by_force(cli, history, tmp_path):
    out = tmp_path / "mine.yaml"
    out.write_text("precious")
    call = ("identify", history(bets_of("stake/dice")), *OPTIONS, "--write", out)
    assert (cli(*call).code, out.read_text()) == (2, "precious")
    assert cli(*call, "--force").code == 0
    assert "extends" in out.read_text()


@pytest.mark.parametrize(
    ("options", "message"),
    [((), "not revealed"), (("--write", "a.txt"), ".yaml"), (("--write", "no/a.yaml"), "folder")],
)
def test_a_wrong_call_names_its_cause(cli, history, options, message):
    result = cli("identify", history(bets_of("stake/dice", 2)), *options)
    assert result.code == 2
    assert message in result.err


def test_the_examples_in_the_docs(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "bets.csv").write_text(code_blocks("docs/identify.md", "csv")[0])
    commands = code_blocks("docs/identify.md", "sh")[0].splitlines()
    results = [cli(*shlex.split(command)[1:]) for command in commands]
    assert [result.code for result in results] == [0, 0]
    # The counts grow with the catalogue.
    shown = code_blocks("docs/identify.md", "text")[0].splitlines()
    assert all(line in results[0].out for line in shown if "chance fit" not in line)
    exec(code_blocks("docs/identify.md", "python")[0], {})


def test_the_plugin_in_the_docs_extends_the_search():
    module = ModuleType("acme")
    exec(code_blocks("docs/identify.md", "python")[1], vars(module))
    digests = (hmac.digest(SERVER.encode(), b"player~%d" % n, "sha256") for n in range(20))
    bets = [
        {"nonce": nonce, "outcome": int.from_bytes(digest[2:5]) % 777 + 1}
        for nonce, digest in enumerate(digests)
    ]
    found = identify(bets, catalogue=catalogue_with(module), use_catalogue=False, **SEEDS)
    assert found.matches[0].formula == "roll = bits(24, at=16) % 777; roll + 1"


@pytest.mark.parametrize(
    ("space", "fault"),
    [
        (["sha1"], "expected a dict"),
        ({"separator": ["~"]}, 'did you mean "separators"'),
        ({"separators": "~"}, "expected a list"),
        ({"algorithms": ["sha265"]}, "sha265"),
        ({"layouts": ["client_seed / nonce"]}, "must name server_seed"),
        ({"nonce": ["{nonce|double}"]}, "unknown filter"),
        ({"ranges": [{"n": 0}]}, "above 0"),
        ({"rolls": [{"roll": "bitz(8) % $n"}]}, "bitz"),
        ({"commitments": [{"algorithm": "sha265"}]}, "sha265"),
    ],
)
def test_a_faulty_space_is_noted_and_stops_nothing(space, fault):
    catalogue = catalogue_with(plugin_of(space))
    found = identify(bets_of("duel/dice"), catalogue=catalogue, use_catalogue=False, **SEEDS)
    assert found.matches[0].matched == 20
    assert fault in found.notes[0]
