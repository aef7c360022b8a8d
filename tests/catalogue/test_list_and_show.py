"""`list`, `show` and the catalogue page."""

import json
import os
import shlex
import subprocess
import sys

import pytest

from pfschemes import default_catalogue, get_scheme
from pfschemes.reports.description import description, example_command, sections
from support import ROOT, code_blocks

OWN = """
message: "{client_seed}:{nonce}"
digest: {algorithm: hmac-sha256, key: "{server_seed}"}
outcome: randint(6) + 1
"""


def listed(cli, *options):
    return [entry["id"] for entry in cli("list", "--json", *options).json]


def test_the_list_has_every_scheme_with_its_grade(cli):
    entries = {entry["id"]: entry for entry in cli("list", "--json").json}
    assert list(entries) == default_catalogue().ids()
    assert entries["stake/plinko"]["title"] == "Stake plinko"
    assert entries["stake/plinko"]["evidence"] == "operator"
    assert entries["stake/plinko"]["checks"] == ["outcome", "commitment", "payout"]
    lines = [line.split() for line in cli("list").out.splitlines()]
    assert ["duel/dice", "live", "Duel", "dice"] in lines


def test_filters_combine_and_repeat(cli):
    assert listed(cli, "--site", "Wolf.bet") == ["wolfbet/dice", "wolfbet/limbo"]
    assert listed(cli, "--site", "stake", "--game", "limbo") == ["stake/limbo", "stake/limbo-v1"]
    assert listed(cli, "--site", "stake", "--game", "limbo", "--evidence", "live") == [
        "stake/limbo-v1"
    ]
    assert listed(cli, "--game", "Dragon Tower", "--game", "beef") == [
        "duel/beef",
        "stake/dragon-tower",
    ]
    assert {"bcgame/classic-dice", "dicesim/dice-sha512"} < set(listed(cli, "--game", "dice"))


def test_a_mistyped_filter_gets_a_suggestion(cli):
    result = cli("list", "--json", "--site", "stak")
    assert result.json == []
    assert 'did you mean "stake"' in result.err
    assert cli("list", "--evidence", "alive").code == 2


def test_a_broken_file_is_reported_and_the_rest_are_listed(cli, tmp_path):
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine/die.yaml").write_text('title: "Die\\e[2J"' + OWN)
    (tmp_path / "mine/broken.yaml").write_text(OWN.replace("sha256", "sha265"))
    result = cli("list", "--schemes-dir", tmp_path)
    assert result.code == 0
    assert "broken.yaml:3: digest.algorithm" in result.err
    assert ["mine/die", "own", r"Die\x1b[2J"] in map(str.split, result.out.splitlines())
    assert "stake/dice" in result.out
    assert listed(cli, "--schemes-dir", tmp_path, "--evidence", "own") == ["mine/die"]


def test_show_tells_what_a_scheme_needs(cli):
    text = " ".join(cli("show", "stake/plinko").out.split())
    assert "operator: matches the operator's own example or calculator" in text
    assert "-p rows a whole number from 8 to 16" in text
    assert "-p risk one of low, medium, high, expert" in text
    assert 'hmac-sha256 of "{client_seed}:{nonce}:{cursor}", key "{server_seed}"' in text
    assert "unconfirmed" in cli("show", "windice/dice").out
    assert "c1cfa8e28fc38999" in cli("show", "bustabit/crash-v1").out


def test_show_as_json(cli):
    shown = cli("show", "housebets/mines", "--json").json
    assert shown["inputs"] == ["server_seed", "client_seed", "nonce"]
    required = {
        one["name"]: one["required"] for one in shown["parameters"] + shown["bet_parameters"]
    }
    assert required == {"tiles": False, "mines": True, "picks": True}
    assert shown["definition"]["digest"] == {"algorithm": "hmac-sha256", "key": "{server_seed}"}
    assert cli("show", "stake/limbo", "--json").json["other_eras"] == ["stake/limbo-v1"]


def test_show_takes_a_bare_file_and_suggests_ids(cli, tmp_path):
    (tmp_path / "die.yaml").write_text(OWN)
    assert "your own scheme" in cli("show", tmp_path / "die.yaml").out
    result = cli("show", "stake/dise")
    assert result.code == 2
    assert 'did you mean "stake/dice"' in result.err


def test_a_scheme_made_of_functions_can_be_described():
    def die(stream, bet):
        return stream.bits(8) % 6

    catalogue = default_catalogue()
    scheme = catalogue.define("mine/die", {"extends": "stake/roulette", "outcome": die})
    assert description(scheme, catalogue)["definition"]["outcome"] == {"plugin": "die"}
    lines = dict(sections(scheme, catalogue))["Calculation"]
    assert ("outcome", "a plugin's function of the digest") in lines


@pytest.mark.parametrize("scheme_id", default_catalogue().ids())
def test_the_example_that_show_prints_works(cli, scheme_id):
    scheme = get_scheme(scheme_id)
    example = example_command(scheme)
    assert example in cli("show", scheme_id).out
    assert cli("show", scheme_id, "--json").json["example"] == example
    assert cli(*shlex.split(example)[1:], "--json").json["outcome"] == scheme.vectors[0].outcome


def test_a_roll_imports_only_the_casinos_python_that_declares_a_digest_or_a_filter():
    program = (
        "import json, sys, pfschemes; pfschemes.get_scheme('duel/dice').roll('ab', 'c', 0);"
        "print(json.dumps([it for it in sys.modules if it.startswith('pfschemes_casinos')]))"
    )
    found = subprocess.run([sys.executable, "-c", program], capture_output=True, check=True)
    modules = {name.removeprefix("pfschemes_casinos") for name in json.loads(found.stdout)}
    assert modules == {"", ".bustadice", ".dice999", ".vx"}


def test_the_page_is_current_whatever_schemes_the_user_has(tmp_path):
    (tmp_path / "die.yaml").write_text(OWN)
    command = [sys.executable, str(ROOT / "docs" / "catalogue_page.py")]
    environment = {**os.environ, "PFSCHEMES_SCHEMES_DIR": str(tmp_path)}
    page = subprocess.run(command, capture_output=True, check=True, env=environment).stdout.decode()
    assert all(f"| `{scheme_id}` |" in page for scheme_id in default_catalogue().ids())
    assert page == (ROOT / "docs/catalogue.md").read_text(encoding="utf-8"), (
        f"run: python {' '.join(command[1:])} > docs/catalogue.md"
    )


def test_the_pages_examples_run(cli):
    [block] = code_blocks("docs/catalogue.md", "sh")
    for line in block.splitlines():
        result = cli(*shlex.split(line)[1:])
        assert (result.code, result.err) == (0, "")
        assert "live" in result.out
