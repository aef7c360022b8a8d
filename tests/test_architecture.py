"""Holds the code to the order of imports that the architecture page gives."""

import re

from support import ROOT

CORE = ROOT / "pfschemes"


def layers():
    page = (ROOT / "docs" / "architecture.md").read_text(encoding="utf-8")
    return re.findall(r"^\| `(\w+)` \|", page, re.MULTILINE)


def sources_by_layer():
    for path in CORE.rglob("*.py"):
        layer = path.relative_to(CORE).parts[0].removesuffix(".py")
        if not layer.startswith("__"):
            yield layer, path


def test_the_page_lists_every_module():
    assert set(layers()) == {layer for layer, _ in sources_by_layer()}


def test_imports_go_one_way():
    order = layers()
    for layer, path in sources_by_layer():
        source = path.read_text(encoding="utf-8")
        imported = re.findall(
            r"^\s*(?:from|import) pfschemes(?:\.| import )(\w+)", source, re.MULTILINE
        )
        assert set(imported).isdisjoint(order[order.index(layer) + 1 :]), path
