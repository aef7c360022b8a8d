"""`check`, and the starters that `new` writes."""

import pytest

from pfschemes import check_scheme
from schemes.files import COMMITMENT, dice, digest, vector, write

BET = "{wins: outcome < target, multiplier: 99 / target}"
WON = {"params": "{target: 99.9}", "stake": 100}


def found(path, **keys):
    check = check_scheme(write(path / "dice.yaml", **{"vectors": vector(), **keys}))
    return [(problem.level, problem.kind) for problem in check.problems]


def test_a_sound_scheme_passes_in_one_line(cli, tmp_path):
    vectors = vector(1, commitment=COMMITMENT.upper()) + vector(2, **WON, payout="99.10")
    path = write(tmp_path / "dice.yaml", bet=BET, vectors=vectors)
    assert cli("check", path, "--strict") == (0, f"{path} passed: 2 of 2 vectors match\n", "")


def test_a_failing_vector_is_shown_step_by_step(cli, tmp_path):
    keys = {"steps": "{number: bits(32)}", "outcome": "number * 10001 // 2**32 / 100"}
    path = write(tmp_path / "dice.yaml", **keys, vectors=vector(1) + vector(2, outcome=1.5))
    code, out, _ = cli("check", path)
    assert code == 1
    assert f"{path}:9: vectors[1]: expected 1.50, but the scheme gives {dice(2):.2f}" in out
    for step in ('"a-client-seed:2"', digest(2).hex(), f"= {int.from_bytes(digest(2)[:4])}"):
        assert step in out
    (checked,) = cli("check", path, "--json").json["schemes"]
    assert (checked["ok"], checked["passed"], checked["problems"][0]["vector"]) == (False, 1, 1)


@pytest.mark.parametrize(
    ("keys", "kind"),
    [
        ({"vectors": None}, "no-vectors"),
        ({"vectors": "[]"}, "no-vectors"),
        ({"outcome": "range(bits(2))"}, "invalid"),
        ({"vectors": vector(outcome=dice(1) + 0.01)}, "outcome"),
        ({"vectors": vector(outcome="heads")}, "outcome"),
        ({"vectors": vector(outcome=1), "doubt": "{reason: Maybe.}"}, "outcome"),
        ({"outcome": "bits(300)"}, "outcome"),
        ({"vectors": vector(commitment="0" * 64)}, "commitment"),
        ({"bet": BET, "vectors": vector(**WON, payout="99.08")}, "payout"),
        ({"bet": BET, "vectors": vector(**WON, payout="99.12")}, "payout"),
        ({"bet": BET, "vectors": vector(params="{target: 0.001}", stake=1, payout=2)}, "payout"),
        ({"bet": BET, "vectors": vector(**WON | {"stake": "0.0010"}, payout=0)}, "payout"),
        ({"bet": BET, "vectors": vector(stake=1, payout=2)}, "vector-unusable"),
        ({"vectors": vector(stake=1, payout=2)}, "vector-unusable"),
        ({"vectors": vector(params="{mines: 3}")}, "vector-unusable"),
        ({"vectors": "[{server_seed: a, outcome: 1}]"}, "vector-unusable"),
        ({"vectors": vector(nonce=10**30)}, "vector-unusable"),
    ],
)
def test_errors(tmp_path, keys, kind):
    assert found(tmp_path, **keys) == [("error", kind)]


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"params": "{rows: {default: 8}}"}, "params.rows: is never used"),
        ({"constants": "{salt: x}"}, "constants.salt: is never used"),
        ({"steps": "{spare: 1 + 1}"}, "steps.spare: is never used"),
        ({"cursor": "{start: 1}"}, "cursor: is never used"),
        ({"message": '"{client_seed}"'}, "nonce has no effect"),
        ({"message": '"{nonce}"'}, "client_seed has no effect"),
        ({"message": '"{client_seed}{nonce}"'}, "{client_seed} and {nonce} are joined"),
        ({"commitment": None}, "no commitment rule"),
        ({"evidence": "live", "vectors": vector(evidence="computed")}, "every vector is computed"),
    ],
)
def test_warnings_fail_only_a_strict_check(cli, tmp_path, keys, words):
    path = write(tmp_path / "dice.yaml", **{"vectors": vector(), "accept": "true", **keys})
    result = cli("check", path)
    (warning, _) = result.out.splitlines()
    assert (result.code, cli("check", path, "--strict").code) == (0, 1)
    assert warning.startswith(f"warning: {path}:")
    assert words in warning


def test_inputs_that_are_hashed_but_never_read_have_no_effect(tmp_path):
    keys = {"message": '"{server_seed}:{client_seed}:{nonce}"', "digest": "{algorithm: none}"}
    path = write(tmp_path / "a.yaml", **keys, outcome="bits(8)", vectors=vector(outcome=ord("a")))
    messages = [problem.message.split(": ")[2] for problem in check_scheme(path).problems]
    assert messages == ["client_seed has no effect", "nonce has no effect"]


def test_a_server_seed_that_is_not_hashed_is_an_error(tmp_path):
    assert found(tmp_path, digest="{algorithm: sha256}", accept="true") == [("error", "no-effect")]


def test_what_is_not_worth_a_warning(tmp_path):
    write(tmp_path / "_base.yaml", constants="{deck: [1, 2]}")
    keys = {"extends": "_base.yaml", "steps": "{skipped: bits(8)}", "shared_seeds": "true"}
    salted = {"message": '"{salt}{client_seed}"', "constants": "{salt: x}", "accept": "true"}
    assert found(tmp_path, **keys, **salted) == []


@pytest.mark.parametrize(
    ("length", "keys", "warned"),
    [
        (65, {}, True),
        (64, {}, False),
        (128, {"digest": '{algorithm: hmac-sha256, key: "{server_seed|unhex}"}'}, False),
        (200, {"digest": '{algorithm: hmac-sha512, key: "{server_seed}"}'}, False),
        (65, {"commitment": None, "chain": "{algorithm: sha256}"}, True),
    ],
)
def test_a_seed_longer_than_the_block_makes_the_commitment_the_key(tmp_path, length, keys, warned):
    problems = found(tmp_path, **keys, accept="true", vectors=vector(server="a" * length))
    assert problems == [("warning", "commitment-is-key")] * warned


def test_it_stops_after_a_few_failures(tmp_path):
    check = check_scheme(write(tmp_path / "a.yaml", vectors=vector(outcome=1) * 50))
    assert [problem.kind for problem in check.problems] == ["outcome"] * 5 + ["not-run"]
    assert check.of_vector(49) == [check.problems[-1]]
    with pytest.raises(TypeError):
        bool(check)


def test_a_folder_is_checked_whole_whatever_one_file_holds(cli, tmp_path):
    write(tmp_path / "mine" / "_base.yaml")
    write(tmp_path / "mine" / "dice.yaml", {}, extends="mine/_base", vectors=vector())
    write(tmp_path / "mine" / "broken.yaml", outcome="1 +")
    write(tmp_path / ".github" / "ci.yml", {}, jobs="none")
    result = cli("check", tmp_path)
    assert (result.code, result.out.splitlines()[-1]) == (
        1,
        "1 of 2 schemes failed: 1 of 1 vectors match",
    )
    assert cli("check", *sorted(tmp_path.glob("mine/*.yaml"))).out == result.out
    by_site = cli("check", "mine", "--schemes-dir", tmp_path, "--json").json
    assert [check["scheme"] for check in by_site["schemes"]] == ["mine/broken", "mine/dice"]


@pytest.mark.parametrize("target", ["none.yaml", "_base.yaml", "stake/dyce", "."])
def test_nothing_to_check_is_a_wrong_call(cli, tmp_path, monkeypatch, target):
    monkeypatch.chdir(tmp_path)
    result = cli("check", target)
    assert (result.code, result.out, result.err.count("\n")) == (2, "", 1)


def test_the_catalogue_passes_in_a_few_lines_with_the_users_own_warnings_in_full(cli, tmp_path):
    write(tmp_path / "mine" / "dice.yaml", constants="{spare: 1}", vectors=vector())
    result = cli("check", "--schemes-dir", tmp_path)
    assert "constants.spare: is never used" in result.out
    assert result.code == 0, result.out
    assert len(result.out.splitlines()) < 10


@pytest.mark.parametrize("name", ["dice", "new/folder/it's: {a} #b.yml"])
def test_the_starter_scheme_passes_and_is_never_overwritten(cli, tmp_path, name):
    (written,) = cli("new", "scheme", tmp_path / name, "--json").json["files"]
    assert cli("check", written, "--strict").code == 0
    again = cli("new", "scheme", tmp_path / name)
    assert again.code == 2
    assert "already exists" in again.err


def test_the_starters_suggestions_work_once_uncommented(cli, tmp_path):
    path = tmp_path / "dice.yaml"
    cli("new", "scheme", path)
    text = path.read_text()
    for key in ("params:", "  mines:", "bet:", "  wins:", "  multiplier:"):
        text = text.replace(f"\n# {key}", f"\n{key}")
    path.write_text(text)
    assert [problem.kind for problem in check_scheme(path).problems] == ["unused"]


@pytest.mark.parametrize("name", ['a"b', "web", "stake", "x" * 50])
def test_a_plugin_that_could_not_work_is_not_written(cli, tmp_path, name):
    assert cli("new", "plugin", tmp_path / name).code == 2
    assert list(tmp_path.iterdir()) == []


def test_a_plugin_is_not_written_over_a_project(cli, tmp_path):
    readme = write(tmp_path / "acme" / "README.md", {}, mine="yes")
    assert cli("new", "plugin", readme.parent).code == 2
    assert (list(readme.parent.iterdir()), readme.read_text()) == ([readme], "mine: yes\n")


@pytest.mark.parametrize(
    ("keys", "said"),
    [
        ("outcome: bits(8, below=0)", "none of 64 bets has a result"),
        (
            "outcome: '[3]'\nboard: {tiles: range(3)}\n"
            "vectors: [{server_seed: a, client_seed: b, nonce: 1, outcome: [3]}]",
            "board.tiles: must be a list with every item",
        ),
    ],
)
def test_faults_that_no_vector_shows(cli, tmp_path, keys, said):
    (tmp_path / "own.yaml").write_text(f"extends: stake/_generator\n{keys}\n")
    result = cli("check", tmp_path / "own.yaml")
    assert result.code == 1
    assert said in result.out + result.err


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"result": "{kind: die, minimum: 0, maximum: 50}"}, "has a maximum of 50"),
        ({"result": "{kind: die, minimum: 30}"}, "has a minimum of 30"),
        ({"result": "{kind: die, minimum: 0, maximum: 1000}"}, "run only from"),
        ({"result": "{kind: wheel, step: 0.1}"}, "has a step of 0.1, but the scheme gives"),
        ({"result": "{kind: die, minimum: 0, maximum: 100, step: 0.001}"}, "10 steps apart"),
        ({"result": "{kind: die}", "outcome": 'pick(["H", "T"])'}, "the outcome is text"),
        ({"result": "{kind: crash, edge: 0.99}", "outcome": "1 / (1 - fraction())"}, "99.0%"),
        ({"result": "{kind: board}", "outcome": "'[randint(9), randint(9)]'"}, "has a repeat"),
        ({"seeds": "{alphabet: hex, length: 13}"}, "does not fit a real bet's seed"),
        ({"seeds": "{alphabet: printable, length: [32, 64]}"}, "of 13 characters"),
    ],
)
def test_a_false_fact_is_an_error(tmp_path, keys, words):
    path = write(tmp_path / "a.yaml", accept="true", vectors=vector(evidence="live"), **keys)
    (problem,) = [found for found in check_scheme(path).problems if found.kind == "false-fact"]
    assert problem.level == "error"
    assert words in problem.message


def test_only_real_bets_show_a_sites_seeds_and_a_bases_facts_fail_no_check(tmp_path):
    write(tmp_path / "_base.yaml", seeds="{alphabet: hex, length: 64}")
    assert found(tmp_path, extends="_base.yaml", vectors=vector(evidence="operator")) == []
    live = vector(evidence="live")
    assert found(tmp_path, extends="_base.yaml", vectors=live) == [("warning", "false-fact")]
