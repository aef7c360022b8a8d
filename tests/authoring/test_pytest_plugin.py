"""Scheme files as tests."""

import re

from authoring.installing import python
from schemes.files import digest, vector, write

PYTEST = ("-m", "pytest", "-v", "-p", "no:cacheprovider", "-p", "no:hypothesispytest")


def test_each_vector_is_a_test(tmp_path):
    write(tmp_path / "site" / "_base.yaml")
    write(
        tmp_path / "site" / "dice.yaml",
        {},
        extends="site/_base",
        vectors=vector(1) + vector(2, outcome=1),
    )
    write(tmp_path / "broken.yml", outcome="flor(1)")
    write(tmp_path / "untested.yaml")
    result = python(tmp_path, *PYTEST)
    assert dict(re.findall(r"^(\S+::\S+) ([A-Z]+)", result.out, re.MULTILINE)) == {
        "broken.yml::lint": "FAILED",
        "site/dice.yaml::lint": "PASSED",
        "site/dice.yaml::vectors[0]": "PASSED",
        "site/dice.yaml::vectors[1]": "FAILED",
        "untested.yaml::lint": "FAILED",
    }
    assert digest(2).hex() in result.out
    assert 'did you mean "floor"?' in result.out


def test_an_unrelated_suite_imports_nothing_of_ours_and_gains_no_tests(tmp_path):
    write(tmp_path / "compose.yaml", {}, extends="base.yaml", message="hello", digest="sha256:ab")
    write(tmp_path / "cases.yaml", {}, vectors="[1, 2]", outcome="pass")
    (tmp_path / "binary.yaml").write_bytes(bytes(range(256)))
    (tmp_path / "test_other.py").write_text(
        "import sys\n"
        "def test_modules():\n"
        "    assert 'pfschemes_pytest' in sys.modules\n"
        "    assert not {'pfschemes', 'numpy', 'yaml'} & sys.modules.keys()\n"
    )
    result = python(tmp_path, *PYTEST)
    assert (result.code, "collected 1 item" in result.out) == (0, True), result.out
