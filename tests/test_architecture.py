"""Holds the code to the order of imports that the architecture page gives."""

import re

from support import ROOT

CORE = ROOT / "pfschemes"


def layers():
    page = (ROOT / "docs" / "architecture.md").read_text(encoding="utf-8")
    return re.findall(r"^\| `(\w+)` \|", page, re.MULTILINE)


def test_the_page_lists_every_package():
    assert set(layers()) == {path.parent.name for path in CORE.glob("*/__init__.py")}


def test_imports_go_one_way():
    order = layers()
    for place, package in enumerate(order):
        for path in (CORE / package).rglob("*.py"):
            source = path.read_text(encoding="utf-8")
            imported = re.findall(r"^\s*(?:from|import) pfschemes\.(\w+)", source, re.MULTILINE)
            assert set(imported).isdisjoint(order[place + 1 :]), path
