"""The reference pages: their tables are current, and their examples work."""

import hashlib
import hmac
import runpy

import pytest

from authoring.installing import install, pfschemes
from pfschemes import check_scheme, get_scheme
from support import ROOT, code_blocks

TABLES = runpy.run_path(str(ROOT / "docs" / "update_tables.py"))


@pytest.mark.parametrize("page", TABLES["PAGES"], ids=lambda page: page.name)
def test_the_generated_tables_are_current(page):
    current = page.read_text(encoding="utf-8") == TABLES["updated"](page)
    assert current, "run: python docs/update_tables.py"


def test_the_examples_of_the_language(tmp_path):
    first, others = code_blocks("docs/language.md", "yaml")
    (tmp_path / "first.yaml").write_text(first)
    assert check_scheme(tmp_path / "first.yaml").problems == ()
    for example in others.split("---\n"):
        path = tmp_path / "other.yaml"
        path.write_text(f"extends: first.yaml\n{example}")
        assert [problem.kind for problem in check_scheme(path).problems] == ["no-vectors"]
        assert None not in get_scheme(path).roll_range("s", "c", range(100)).tolist()


def test_the_examples_of_plugins(tmp_path):
    install(tmp_path, "acme", "\n".join(code_blocks("docs/plugins.md", "python")))
    hashed = hashlib.sha256(b"acme:s").hexdigest()
    assert pfschemes(tmp_path, "acme-commit", "s") == (0, f"{hashed}\n", "")

    digest = hashlib.sha256(hashlib.sha256(b"sc:00000001:0").digest()).digest()
    streak = f"{int.from_bytes(digest):0256b}".index("0")
    (tmp_path / "bets.log").write_text(f"ACME LOG\ns|{hashed}|c|1|{streak}\ncut short\n")
    outcomes = pfschemes(tmp_path, "verify", "bets.log", "--json").json["outcomes"]
    assert outcomes == {"matched": 1, "mismatched": 0, "unchecked": 1}

    words = hmac.digest(b"s", b"C:1", "sha256")
    wheel = (int.from_bytes(words[:2]) ^ int.from_bytes(words[2:4])) % 37
    examples = zip(code_blocks("docs/plugins.md", "yaml"), (streak, wheel), strict=True)
    for number, (keys, outcome) in enumerate(examples):
        vector = f"{{server_seed: s, client_seed: c, nonce: 1, outcome: {outcome}}}"
        (tmp_path / f"{number}.yaml").write_text(f"{keys}vectors: [{vector}]")
    assert pfschemes(tmp_path, "check", "0.yaml", "1.yaml").code == 0
