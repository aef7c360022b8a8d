"""The names that plugins may rely on. Add to the list freely; removing one breaks somebody."""

import ast

import pfschemes
from support import ROOT

PUBLIC = """
Analysis Batch BatchDigest Bet BetStream Catalogue Coded Commitment Digest Explanation Finding
GRADES HexRows House Identification InputError MessageBuilder MissingExtraError Outcome
OutcomeMapping Outcomes Parameter PfschemesError Pieces Place PluginError Progress Record
Records Register Report STYLESHEET Scheme SchemeCheck SchemeError Series Source TerminalProgress
UndefinedOutcomeError UnknownSchemeError Verdict analyze bar_chart chains_of check_scheme
default_catalogue echo echo_json echo_table games_from get_scheme headline hookimpl identify
json_option line_chart locate params_option recompute report_html show_outcome verify
BetColumns Filter Reader Result StreamColumns declare in_parallel replacing row_bytes
plain_name tidy_hex
"""


def test_the_public_names_are_these_and_each_can_be_imported():
    assert sorted(pfschemes.__all__) == sorted(PUBLIC.split())
    assert [name for name in PUBLIC.split() if not hasattr(pfschemes, name)] == []


def imports_in(path):
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def test_our_own_plugins_import_the_public_names_alone():
    found = {
        (name, path.name)
        for path in (ROOT / "plugins").rglob("*.py")
        for name in imports_in(path)
        if name.startswith("pfschemes.")
    }
    assert len(found) > 20
    assert {name.removeprefix("pfschemes.") for name, _ in found} <= set(PUBLIC.split())
