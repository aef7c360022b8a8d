"""A pytest plugin that collects scheme files: a test for each vector, and one for the lint rules.

Every pytest run on the machine imports this, so it imports pfschemes only once it finds a scheme.
"""

import re
from pathlib import Path

import pytest

_MOST_BYTES = 1_000_000
_TOP_LEVEL_KEY = re.compile(rb"""^(?:\xef\xbb\xbf)?["']?(\w+)["']?[ \t]*:""", re.MULTILINE)
# Sets of top-level keys that mark a scheme. Any one key alone is common in other YAML.
_SCHEME_KEYS = (
    {b"message", b"digest", b"outcome"},
    {b"extends", b"outcome"},
    {b"extends", b"vectors"},
    {b"outcome", b"vectors"},
)


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    # A name that starts with _ is only a base, which is tested through the schemes that extend it.
    if file_path.suffix not in (".yaml", ".yml") or file_path.name.startswith("_"):
        return None
    if not _is_scheme(file_path):
        return None
    from pfschemes_pytest.collection import SchemeFile

    collector: SchemeFile = SchemeFile.from_parent(parent, path=file_path)
    return collector


def _is_scheme(path: Path) -> bool:
    try:
        with path.open("rb") as file:
            data = file.read(_MOST_BYTES)
    except OSError:
        return False
    if b"server_seed" not in data and b"yaml-language-server" not in data:
        return False
    keys = set(_TOP_LEVEL_KEY.findall(data))
    return any(keys >= marks for marks in _SCHEME_KEYS)
