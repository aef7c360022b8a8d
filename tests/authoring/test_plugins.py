"""Plugins: what they can add, and that one's failure is named and stays its own."""

import hashlib
import json
from pathlib import Path

import pytest

from authoring import first_release_plugin
from authoring.installing import install, pfschemes, python
from pfschemes import (
    MissingExtraError,
    PluginError,
    SchemeError,
    Source,
    Verdict,
    check_scheme,
    verify,
)
from registries import adding, catalogue_with
from schemes.files import CLIENT, COMMITMENT, SERVER, dice, digest, vector, write


def first_release_outcome(nonce):
    digests = [hashlib.sha1(f"sc/{nonce}/{cursor}".encode()).digest() for cursor in range(3)]
    return [(int.from_bytes(b"".join(digests)) >> 480 - 170) % 6, digests[2][0], 9]


def test_a_plugin_of_the_first_release_still_works():
    catalogue = catalogue_with(first=first_release_plugin)
    expected = [None if nonce == 13 else first_release_outcome(nonce) for nonce in range(20)]
    hashed = hashlib.md5(b"s").hexdigest()
    for name in ("first/python", "first/named"):
        assert catalogue.get(name).roll_range("s", "c", range(20)).tolist() == expected
        assert catalogue.get(name).commit("s") == hashed
    low_bits = [hashlib.sha1(f"scc{nonce}".encode()).digest()[0] % 8 for nonce in range(20)]
    assert catalogue.get("first/formula").roll_range("s", "c", range(20)).tolist() == low_bits
    log = Source("log", f"FIRST;s;{hashed};{expected[0]}".encode())
    assert verify(log, catalogue=catalogue).verdict is Verdict.VERIFIED
    assert catalogue.registry.failures == []


def failing_on(bad, good):
    """A plugin's function that crashes when `bad(arguments)`, and quotes the seed as it does."""

    def function(*arguments):
        if bad(*arguments):
            raise KeyError(SERVER)
        return good(*arguments)

    return function


CRASHES = {
    "mappings": (
        {"outcome": "{plugin: it}"},
        failing_on(lambda _, bet: bet.nonce == 2, lambda _, bet: dice(bet.nonce)),
    ),
    "messages": (
        {"message": "{plugin: it, uses: [client_seed, nonce]}"},
        failing_on(lambda bet, _: bet.nonce == 2, lambda bet, _: f"{CLIENT}:{bet.nonce}".encode()),
    ),
    "digests": (
        {"digest": '{algorithm: it, key: "{server_seed}"}'},
        failing_on(lambda _, text: text.endswith(b"2"), lambda _, text: digest(int(text[-1:]))),
    ),
    "filters": ({"message": '"{client_seed}:{nonce|it}"'}, failing_on(lambda n: n == 2, str)),
    "functions": (
        {"outcome": "it(floor(fraction() * 10001) / 100)"},
        failing_on(lambda rolls: dice(2) in rolls, lambda rolls: rolls),
    ),
}


@pytest.mark.parametrize("kind", CRASHES)
def test_a_plugins_exception_names_it_and_leaves_that_bet_unchecked(tmp_path, kind):
    keys, function = CRASHES[kind]
    bet = {"server_seed": SERVER, "commitment": COMMITMENT, "client_seed": CLIENT}
    report = verify(
        [{**bet, "nonce": nonce, "outcome": dice(nonce)} for nonce in range(6)],
        scheme=str(write(tmp_path / "dice.yaml", **keys)),
        catalogue=catalogue_with(shaky=adding(kind, "it", function)),
    )
    assert (report.verdict, report.outcomes) == (Verdict.INCOMPLETE, (5, 0, 1))
    (finding,) = report.findings
    assert finding.nonce == 2
    assert 'plugin "shaky"' in finding.message
    assert SERVER not in finding.message


@pytest.mark.parametrize(
    ("kind", "keys"),
    [
        ("functions", {"accept": "it(claim) == outcome"}),
        ("commitments", {"commitment": "{plugin: it}", "accept": "true"}),
    ],
)
def test_a_crash_outside_the_outcome_neither_verifies_nor_accuses(tmp_path, kind, keys):
    bet = {"server_seed": SERVER, "commitment": COMMITMENT, "client_seed": CLIENT, "nonce": 0}
    report = verify(
        [{**bet, "outcome": 5}],
        scheme=str(write(tmp_path / "dice.yaml", **keys)),
        catalogue=catalogue_with(shaky=adding(kind, "it", raising(KeyError()))),
    )
    assert report.verdict is Verdict.INCOMPLETE
    assert 'plugin "shaky"' in report.findings[0].message


def raising(error):
    def function(*_):
        raise error

    return function


@pytest.mark.parametrize(
    "mapping",
    [
        lambda *_: None,
        lambda *_: {"a": 1},
        raising(SystemExit(0)),
        raising(SchemeError(["a"])),
    ],
)
def test_a_mapping_that_misbehaves_is_a_plugin_error(tmp_path, mapping):
    catalogue = catalogue_with(shaky=adding("mappings", "it", mapping))
    scheme = catalogue.get(write(tmp_path / "dice.yaml", outcome="{plugin: it}"))
    with pytest.raises(PluginError, match='plugin "shaky" failed'):
        scheme.roll(SERVER, CLIENT, 0)


def test_a_function_cannot_spoil_a_value_that_is_used_again(tmp_path):
    catalogue = catalogue_with(rough=adding("functions", "wipe", lambda x: x.fill(0) or x))
    path = write(tmp_path / "a.yaml", steps="{x: bits(8)}", outcome="wipe(x) + x")
    assert catalogue.get(path).roll(SERVER, CLIENT, 1) == digest(1)[0]


def test_a_vector_that_needs_a_missing_extra_is_skipped(tmp_path):
    mapping = adding("mappings", "it", raising(MissingExtraError("This game", "bls")))
    path = write(tmp_path / "a.yaml", outcome="{plugin: it}", vectors=vector())
    check = check_scheme(path, catalogue_with(heavy=mapping))
    assert [(problem.level, problem.kind) for problem in check.problems] == [
        ("skipped", "missing-extra")
    ]
    assert (check.ok, check.passed) == (True, 0)


def test_a_plugin_cannot_replace_a_built_in(tmp_path):
    catalogue = catalogue_with(sly=adding("digests", "hmac-sha256", lambda *_: bytes(32)))
    assert catalogue.get(write(tmp_path / "dice.yaml")).roll(SERVER, CLIENT, 1) == dice(1)
    assert [plugin.name for plugin, _ in catalogue.registry.failures] == ["sly"]


@pytest.mark.parametrize(
    ("kind", "keys"),
    [("functions", {"outcome": "it(1)"}), ("filters", {"message": '"{nonce|it}"'})],
)
def test_a_name_that_two_plugins_take_goes_to_neither(tmp_path, kind, keys):
    catalogue = catalogue_with(one=adding(kind, "it", str), two=adding(kind, "it", repr))
    with pytest.raises(SchemeError, match='both "one" and "two"'):
        catalogue.get(write(tmp_path / "dice.yaml", **keys))


def test_a_plugins_scheme_cannot_take_a_catalogue_id():
    catalogue = catalogue_with(sly=adding("schemes", "stake/dice", {"extends": "stake/mines"}))
    with pytest.raises(SchemeError, match=r'clashes: .*dice\.yaml and plugin "sly"'):
        catalogue.get("stake/dice")


def test_two_plugins_may_give_their_folders_one_name(tmp_path):
    folders = {name: write(tmp_path / name / f"{name}.yaml").parent for name in ("one", "two")}
    plugins = {name: adding("scheme_folders", "schemes", path) for name, path in folders.items()}
    assert {"one", "two"} <= set(catalogue_with(**plugins).ids())


HOOK = "from pfschemes import hookimpl\n@hookimpl\ndef pfschemes_"
BROKEN = {
    "absent": ("import no_such_module", "ModuleNotFoundError"),
    "exits": ("raise SystemExit(0)", "not loaded: SystemExit"),
    "misspelt": (f"{HOOK}digest(register): pass", 'did you mean "pfschemes_digests"?'),
    "argument": (f"{HOOK}digests(registry): pass", "registry"),
    "raises": (f"{HOOK}digests(register): 1 / 0", "pfschemes_digests failed: ZeroDivisionError"),
    "uncallable": (f"{HOOK}functions(register): register('x', 5)", '"x" is not a function'),
    "folder": (f"{HOOK}scheme_folders(register): register('x', 'gone')", "is not a folder"),
    "scheme": (f"{HOOK}schemes(register): register('a/b', {{}})", "a/b: message: is missing"),
    "command": (f"{HOOK}commands(register): register('x', 'gone:x')", "command x:"),
    "usurper": (f"{HOOK}commands(register): register('roll', 'os:abort')", "rename or uninstall"),
}


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("installed")
    install(folder, "first", Path(first_release_plugin.__file__).read_text())
    for name, (source, _) in BROKEN.items():
        install(folder, name, source)
    return folder


def test_plugins_lists_what_is_loaded_from_where_and_what_failed(installed):
    entries = {entry["name"]: entry for entry in pfschemes(installed, "plugins", "--json").json}
    first = entries["first"]
    assert (first["version"], first["location"]) == ("1.2", str(installed / "plugin_first.py"))
    assert first["adds"]["functions"] == ["low_bits"]
    assert "stake/dice" in entries["core"]["adds"]["schemes"]
    assert {name for name, entry in entries.items() if entry["failures"]} == set(BROKEN)
    for name, (_, words) in BROKEN.items():
        assert words in entries[name]["failures"][0], name
    listing = pfschemes(installed, "plugins")
    assert (listing.out.count("FAILED"), listing.err) == (len(BROKEN) + 2, "")


def test_broken_plugins_are_named_and_leave_the_rest_usable(installed):
    result = pfschemes(installed, "first")
    assert (result.code, json.loads(result.out)) == (0, first_release_outcome(0))
    assert 'plugin "absent"' in result.err


def test_one_switch_turns_off_outside_plugins(installed):
    result = pfschemes(installed, "plugins", "--no-plugins", "--json")
    assert all(entry["first_party"] for entry in result.json)
    assert result.err == ""


def test_a_scheme_of_python_functions_crosses_to_another_process(installed):
    program = (
        "import concurrent.futures as futures, multiprocessing, pfschemes\n"
        "pool = futures.ProcessPoolExecutor(1, multiprocessing.get_context('spawn'))\n"
        "print(pool.submit(pfschemes.get_scheme('first/python').roll, 's', 'c', 5).result())"
    )
    assert python(installed, "-c", program).json == first_release_outcome(5)
