"""Ids, folders, inheritance, parameters and pickling."""

import multiprocessing
import os
import pickle
from concurrent.futures import ProcessPoolExecutor
from functools import partial

import pytest

from pfschemes import Catalogue, InputError, SchemeError, UnknownSchemeError, get_scheme
from pfschemes.schemes.parameters import Parameter
from schemes.files import CLIENT, SERVER, dice, digest, vector, write

BET = ("--server-seed", SERVER, "--client-seed", CLIENT, "--nonce", 4, "--json")


def test_the_dicesim_example():
    scheme = get_scheme("dicesim/dice-sha512")
    explanation = scheme.explain("dicesim-example-server-seed-0001", "my-client-seed", 0)
    assert explanation.digests[0].digest.hex().startswith("b9a461ca")
    assert explanation.outcome == 72.52


def test_a_file_works_by_its_path_even_without_vectors(cli, tmp_path):
    assert cli("roll", write(tmp_path / "my dice.yml"), *BET).json["outcome"] == dice(4)


@pytest.mark.parametrize("way", ["option", "environment", "config"])
def test_a_users_folder_joins_the_catalogue(cli, tmp_path, monkeypatch, way):
    folder = tmp_path / "pfschemes" / "schemes"
    keys = {"extends": "stake/_generator", "commitment": None, "digest": None}
    write(folder / "mine" / "dice.yaml", **keys)
    if way == "environment":
        monkeypatch.setenv("PFSCHEMES_SCHEMES_DIR", f"{os.pathsep}{folder}")
    if way == "config":
        monkeypatch.setattr(
            "pfschemes.schemes.catalogue.user_config_path", lambda name, **_: tmp_path / name
        )
    option = ["--schemes-dir", folder] if way == "option" else []
    assert cli("roll", "mine/dice", *BET, *option).json["outcome"] == dice(4)


def test_a_missing_folder_is_an_error(cli, tmp_path):
    result = cli("roll", "stake/dice", *BET, "--schemes-dir", tmp_path / "none")
    assert result.code == 2
    assert "does not exist" in result.err


def test_a_clash_of_ids_is_an_error_and_spares_the_rest(tmp_path):
    mine = write(tmp_path / "dicesim" / "dice-sha512.yaml")
    write(tmp_path / "mine" / "dice.yaml")
    write(tmp_path / "mine" / "broken.yaml", outcome="1 +")
    catalogue = Catalogue([tmp_path, tmp_path])
    schemes, problems = catalogue.load(["dicesim/dice-sha512", "mine/broken", "mine/dice"])
    assert [scheme.id for scheme in schemes] == ["mine/dice"]
    assert "clashes" in problems[0]
    assert str(mine) in problems[0]
    assert "broken.yaml:5" in problems[1]


def test_a_base_is_neither_listed_nor_rolled(tmp_path):
    write(tmp_path / "mine" / "_base.yaml")
    catalogue = Catalogue([tmp_path])
    assert "mine/_base" not in catalogue.ids()
    with pytest.raises(UnknownSchemeError, match="only a base"):
        catalogue.get("mine/_base")


def test_what_extends_merges_replaces_and_drops(tmp_path):
    inherited = {"constants": "{a: 1, b: 2}", "steps": "{x: bits(8), y: x + a}", "outcome": "y"}
    write(tmp_path / "mine" / "base.yaml", **inherited, evidence="live", vectors=vector())
    changes = {"constants": "{a: 10}", "steps": "{z: y * b}", "outcome": "z"}
    write(tmp_path / "mine" / "child.yaml", {}, extends="mine/base", **changes)
    child = Catalogue([tmp_path]).get("mine/child")
    assert child.roll(SERVER, CLIENT, 1) == (digest(1)[0] + 10) * 2
    assert (child.title, child.evidence, child.vectors) == ("mine/child", "own", [])


def test_a_scheme_keeps_its_id_after_serving_as_a_base_under_another_name(tmp_path):
    write(tmp_path / "mine" / "dice.yaml")
    write(tmp_path / "mine" / "alias.yaml", {}, extends="dice")
    catalogue = Catalogue([tmp_path.resolve()])
    assert [catalogue.get(name).id for name in ("mine/alias", "mine/dice")] == [
        "mine/alias",
        "mine/dice",
    ]


def test_bases_in_a_circle_are_refused(tmp_path):
    write(tmp_path / "a.yaml", extends="b")
    write(tmp_path / "b.yaml", extends="a")
    with pytest.raises(SchemeError, match="circle"):
        Catalogue([tmp_path]).get("a")


def test_a_name_from_a_stranger_reaches_no_file_outside_the_catalogue(tmp_path):
    path = write(tmp_path / "private.yaml")
    (tmp_path / "public").mkdir()
    catalogue = Catalogue([tmp_path / "public"]).without_paths()
    for name in (str(path), "../private", str(path.with_suffix("")), "\0", "a" * 9_999):
        with pytest.raises(UnknownSchemeError):
            catalogue.get(name)


def test_a_scheme_written_in_python_matches_table_keys_as_text():
    keys = {"extends": "stake/_generator", "constants": {"pays": {8: (1, 2)}}, "outcome": "pays[8]"}
    assert Catalogue().define("a/b", keys).roll(SERVER, CLIENT, 0) == [1, 2]


def test_ranges_spread_over_a_process_pool(tmp_path):
    path = write(tmp_path / "dice.yaml")
    roll = partial(get_scheme(path).roll_range, SERVER, CLIENT)
    # A worker needs neither the file nor anything that a fork would have passed on.
    path.unlink()
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        parts = pool.map(roll, [range(50), range(50, 100)])
        assert [outcome for part in parts for outcome in part] == list(map(dice, range(100)))


def test_errors_survive_the_way_back_from_a_worker():
    error = pickle.loads(pickle.dumps(SchemeError(["a.yaml:1: one", "a.yaml:2: two"])))
    assert str(error) == "a.yaml:1: one\na.yaml:2: two"


@pytest.mark.parametrize(
    ("keys", "given", "expected"),
    [
        ({"type": "integer"}, "7.0", 7),
        ({"type": "number"}, "1.50", 1.5),
        ({"type": "boolean"}, "No", False),
        ({"enum": ["low", "high"]}, "HIGH", "high"),
        ({"enum": [8, 16]}, "16", 16),
        ({"type": "array"}, "[1, 2]", (1, 2)),
        ({"type": "array"}, "007;3 x", ("007", 3, "x")),
        ({"type": "array", "items": "string"}, "a b,007", ("a b", "007")),
    ],
)
def test_parameters_are_read_from_text(keys, given, expected):
    assert repr(Parameter.from_definition("p", keys).read(given)) == repr(expected)


@pytest.mark.parametrize(
    ("keys", "given"),
    [
        ({"type": "integer"}, "1.5"),
        ({"type": "integer"}, True),
        ({"type": "number"}, "nan"),
        ({"type": "number"}, "1%"),
        ({"type": "number", "maximum": 3}, 4),
        ({"enum": ["low"]}, "medium"),
        ({"type": "array", "items": "integer", "minimum": 0}, "1,-1"),
        ({"type": "array"}, 5),
    ],
)
def test_a_wrong_parameter_is_named(keys, given):
    with pytest.raises(InputError, match=r"^edge: expected"):
        Parameter.from_definition("edge", keys).read(given)
