"""Reading scheme files: the traps of YAML, the JSON Schema and the wording of faults."""

import contextlib
import os
import random

import jsonschema
import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from pfschemes import Catalogue, PfschemesError, SchemeError, check_scheme, get_scheme
from pfschemes.schemes.validation import CATALOGUE, json_schema
from pfschemes.schemes.yamlfile import read_yaml, write_yaml
from schemes.files import CLIENT, SERVER, dice, digest, vector, write
from support import ROOT

ROUNDS = int(os.environ.get("FUZZ_ROUNDS", "300"))
VERSION_1 = ROOT / "tests/schemes/version-1.yaml"


def problems(path):
    with pytest.raises(SchemeError) as refusal:
        get_scheme(path)
    return [problem.removeprefix(f"{path.parent}{os.sep}") for problem in refusal.value.problems]


@pytest.mark.parametrize(
    "seed",
    [
        "000123",
        "0x1F",
        "1_000",
        "12:34",
        "no",
        "true",
        "null",
        "1.10",
        "2024-01-01",
        "12e345",
        "9" * 64,
    ],
)
def test_an_unquoted_seed_stays_text(tmp_path, seed):
    block = f"\n  - server_seed: {seed}\n    nonce: 1\n    outcome: {dice(1, seed, seed)}"
    path = write(tmp_path / "dice.yaml", defaults=f"\n  client_seed: {seed}", vectors=block)
    assert get_scheme(path).vectors[0].server_seed == seed
    assert check_scheme(path).passed == 1


def test_constants_keep_what_only_looks_like_a_number(tmp_path):
    path = write(
        tmp_path / "a.yaml", constants="{a: [000123, 00, no, 12e345, 7, 1.5, true], b: {8: x}}"
    )
    expected = {"a": ["000123", "00", "no", "12e345", 7, 1.5, True], "b": {"8": "x"}}
    assert get_scheme(path).constants == expected


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows_is_the_same_scheme(tmp_path, encoding):
    path = write(tmp_path / "dice.yaml")
    path.write_bytes(path.read_text().replace("\n", "\r\n").encode(encoding))
    assert get_scheme(path).roll(SERVER, CLIENT, 3) == dice(3)


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        ({"message": "{nonce}"}, "3: message: YAML took this for keys and values; quote"),
        ({"message": "{client_seed}:{nonce}"}, "3: not valid YAML"),
        ({"outcome": "[1, 2]"}, "5: outcome: expected text or a number or keys and values"),
        ({"outcome": "1\noutcome: 2"}, '6: "outcome" is given twice'),
        ({"outcome": "!!python/object/apply:os.getpid []"}, "5: tags are not allowed"),
        ({"outcome": "1\n---\ntitle: Another"}, "7: a file holds one scheme"),
        ({"outcome": ""}, "5: outcome: expected text or a number or keys and values, got nothing"),
        ({"outcome": None}, "1: outcome: is missing"),
        ({"version": 2, "novelty": 1}, "6: version: format 2 needs a newer pfschemes"),
        ({"digest": "{algorithm: hmac-sha256}"}, "4: digest.key: is missing"),
        ({"digest": "{algorithm: sha256, key: a}"}, "4: digest.key: sha256 takes none"),
        ({"commitment": "{algorithm: sha256, of: a}"}, "2: commitment: does not use {server_seed}"),
        ({"commitment": "sha256"}, '2: commitment: unknown "sha256"; expected none'),
        ({"message": '"{nonce|hex}"'}, '3: message: unknown filter "hex"; did you mean "unhex"?'),
        ({"message": '"{nonce"'}, '3: message: a lone "{" at character 1'),
        ({"constants": "{nonce: 1}"}, "6: constants.nonce: this name is taken"),
        ({"constants": "{a: [1, null]}"}, "6: constants.a[1]: has no value"),
        ({"bet": "{params: {stake: {}}}"}, "6: bet.params.stake: this name is taken"),
        ({"params": "{n: {maximum: 3, default: 4}}"}, "6: params.n: n: expected a number up to 3"),
        ({"params": "{a: {type: string}}", "cursor": "{start: a}"}, "7: cursor.start: a must have"),
        ({"vectors": vector(expect=1)}, "7: vectors[0].expect: unknown key"),
        ({"vectors": vector(nonce=1.0)}, "7: vectors[0].nonce: expected a whole number"),
        ({"extends": "stake/dyce"}, '6: extends: unknown scheme "stake/dyce"'),
    ],
)
def test_a_fault_is_reported_once_with_its_file_and_line(tmp_path, keys, expected):
    (problem,) = problems(write(tmp_path / "dice.yaml", **keys))
    assert problem.startswith(f"dice.yaml:{expected}")


def test_all_faults_are_reported_at_once_in_the_order_of_the_file(tmp_path):
    path = write(
        tmp_path / "dice.yaml",
        message='"{client_sed}:{nonce}"',
        digest='\n  algorithm: hmac-sha265\n  key: "{server_seed}"',
        outcome="flor(rol)",
        steps="{roll: bits(8)}",
        evidense="live",
    )
    assert problems(path) == [
        'dice.yaml:3: message: unknown field "client_sed"; did you mean "client_seed"?',
        'dice.yaml:5: digest.algorithm: unknown "hmac-sha265"; did you mean "hmac-sha256"?',
        'dice.yaml:7: outcome: unknown function "flor"; did you mean "floor"?; '
        'unknown name "rol"; did you mean "roll"?',
        'dice.yaml:9: evidense: unknown key; did you mean "evidence"?',
    ]


def test_a_fault_in_a_base_is_placed_in_the_base(tmp_path):
    write(tmp_path / "_base.yaml", message='"{nonse}"')
    (problem,) = problems(write(tmp_path / "dice.yaml", {}, extends="_base.yaml"))
    assert problem.startswith("_base.yaml:3: message:")


@pytest.mark.parametrize("content", [b"", b"- a list", b"\xff\x00\xfe", b"just words"])
def test_a_file_that_is_no_scheme_is_named(tmp_path, content):
    (tmp_path / "odd.yaml").write_bytes(content)
    (problem,) = problems(tmp_path / "odd.yaml")
    assert problem.startswith("odd.yaml")


def test_a_file_of_the_first_format_still_passes():
    check = check_scheme(VERSION_1)
    assert (check.problems, check.passed) == ((), 1)


@settings(derandomize=True, database=None, deadline=None, max_examples=60)
@given(st.text(min_size=1) | st.sampled_from(["000123", "1e5", "no", "null", "a: b", " a #b"]))
def test_what_is_written_reads_back_the_same(tmp_path_factory, text):
    keys = {"title": text, "constants": {"a": [text, 1e-8, 1e22, 7]}, "vectors": [{"note": text}]}
    path = tmp_path_factory.getbasetemp() / "written.yaml"
    path.write_text(write_yaml(keys), encoding="utf-8")
    assert read_yaml(path)[0] == keys == yaml.safe_load(path.read_bytes())


def objects_in(schema):
    if isinstance(schema, dict):
        if isinstance(schema.get("properties"), dict):
            yield schema
        for value in schema.values():
            yield from objects_in(value)


def test_the_schema_is_closed_and_describes_every_key(cli):
    schema = cli("schema").json
    jsonschema.Draft202012Validator.check_schema(schema)
    objects = list(objects_in(schema))
    assert len(objects) > 10
    for found in objects:
        assert found["additionalProperties"] is False
        assert [
            key for key, rule in found["properties"].items() if not rule.get("description")
        ] == []


def test_our_files_point_editors_to_a_schema_that_they_pass_as_plain_yaml():
    validator = jsonschema.Draft202012Validator(json_schema())
    for path in CATALOGUE.rglob("*.yaml"):
        text = path.read_text(encoding="utf-8")
        assert text.startswith("# yaml-language-server: $schema=../schema.json\n"), path
        keys = yaml.load(text, getattr(yaml, "CSafeLoader", yaml.SafeLoader))
        assert [error.message for error in validator.iter_errors(keys)] == [], path


def test_templates_are_utf8_and_never_trimmed():
    keys = {
        "message": " {{{client_seed}}} \xe9 {salt|unhex|utf8}{tiles|join}{nonce} ",
        "digest": {"algorithm": "none"},
        "constants": {"salt": "EFBBBF41ff", "tiles": (1, "b")},
        "outcome": "1",
    }
    explanation = Catalogue().define("a/b", keys).explain(SERVER, " c ", 7)
    assert explanation.digests[0].digest == " { c } \xe9 A\ufffd1b7 ".encode()


def test_any_template_renders_or_is_refused():
    chance, rolled, catalogue = random.Random(3), 0, Catalogue()
    fields = ["client_seed", "nonce", "cursor", "server_seed", "deck", "table", "rate", "x", ""]
    filters = ["", "", "|unhex", "|utf8", "|join", "|plus1", "|", "|unhex|utf8", "|utf8|join"]
    scraps = ["{", "}", "{{", "}}", "|", ":", "%", "%d", "\0", "\ud800", "\xe9", "{0!r:>9}"]
    constants = {"deck": ["a", [1]], "table": {"a": 1}, "rate": 0.5}
    for _ in range(3 * ROUNDS):
        choices = [
            *(f"{{{chance.choice(fields)}{chance.choice(filters)}}}" for _ in range(9)),
            *scraps,
        ]
        message = "".join(chance.choices(choices, k=chance.randint(0, 3)))
        algorithm = chance.choice(["none", "md5"])
        keys = {"message": message, "digest": {"algorithm": algorithm}, "outcome": "bits(16)"}
        with contextlib.suppress(PfschemesError):
            scheme = catalogue.define("a/b", {**keys, "constants": constants}, validate=False)
            scheme.roll_range("00ff", chance.choice(["ab", "\ud800", "%s"]), range(8, 12)).tolist()
            rolled += 1
    assert rolled > ROUNDS // 2


ODD_VALUES = [
    *(None, True, 0, -1, 1.5, 2**64, 10**200, "", "x", "none", "mines", "{nonce}", "1 // 0"),
    *("outcome", "[]", "'text'", "table", "array", "string", "choice", "1e999", "\0"),
    *([], [[]], [None], [1, "a"], [{}], {}, {"plugin": "x"}, {"a": None}, {"a": {"b": []}}),
]


def slots(value):
    if isinstance(value, dict | list):
        for key in list(value if isinstance(value, dict) else range(len(value))):
            yield value, key
            yield from slots(value[key])


def mutated(chance):
    keys = read_yaml(VERSION_1)[0]
    if chance.random() < 0.2:
        keys["chain"] = {**keys.pop("commitment"), "anchors": [{"hash": "ab", "game": 1}]}
    names = [name for found in objects_in(json_schema()) for name in found["properties"]]
    for holder, key in chance.sample(list(slots(keys)), chance.randint(1, 2)):
        odd, action = chance.choice(ODD_VALUES), chance.random()
        if isinstance(holder, list) or action < 0.7:
            holder[key] = odd
        elif action < 0.85:
            del holder[key]
        else:
            holder[chance.choice(names)] = odd
    return write_yaml(keys).encode()


def damaged(chance):
    data = bytearray(VERSION_1.read_bytes())
    for _ in range(chance.randint(1, 3)):
        at = chance.randrange(len(data))
        data[at : at + chance.randint(0, 3)] = [chance.choice(b"{}[]:,&*!?|>-#'\" \n\t\0\xff%0")]
    return data


@pytest.mark.parametrize("spoil", [mutated, damaged])
def test_any_file_is_checked_and_rolled_or_refused(tmp_path, spoil):
    path, passed, catalogue = tmp_path / "fuzz.yaml", 0, Catalogue().validating()
    for seed in range(ROUNDS):
        path.write_bytes(spoil(random.Random(seed)))
        try:
            passed += check_scheme(path, catalogue).ok
            with contextlib.suppress(PfschemesError):
                catalogue.get(path).explain(SERVER, CLIENT, 1, {"mines": 2}).lines()
        except Exception as error:
            error.add_note(f"seed {seed}:\n{path.read_bytes().decode(errors='replace')}")
            raise
    assert 0 < passed < ROUNDS


def test_a_digest_may_be_cut_to_its_first_bytes(tmp_path):
    cut = '{algorithm: hmac-sha256, key: "{server_seed}", bytes: 2}'
    scheme = get_scheme(
        write(tmp_path / "a.yaml", digest=cut, outcome="bits(8, below=128, otherwise=-1)")
    )
    expected = [next((byte for byte in digest(n)[:2] if byte < 128), -1) for n in range(20)]
    assert scheme.roll_range(SERVER, CLIENT, range(20)).tolist() == expected
