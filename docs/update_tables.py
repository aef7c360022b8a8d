"""Rewrites the tables in the docs that come from the code. A test fails while one is stale."""

import inspect
import re
from pathlib import Path

from pfschemes import hookspecs
from pfschemes.formula import limits
from pfschemes.formula.functions import BUILT_IN
from pfschemes.plugins import KINDS
from pfschemes.schemes import calculation, catalogue, templates, yamlfile
from pfschemes.schemes import compile as compiler
from pfschemes.schemes.validation import json_schema

PAGES = [Path(__file__).with_name(name) for name in ("language.md", "plugins.md")]
_TABLE = re.compile(r"<!-- generated: (\w+) -->\n(?:\|.*\n)*")


def functions():
    yield "Function", "Gives"
    for name, function in BUILT_IN.items():
        _, *parameters = inspect.signature(function.call).parameters.values()
        yield f"`{name}({', '.join(map(_parameter, parameters))})`", function.call.__doc__


def _parameter(parameter):
    if parameter.kind is parameter.VAR_POSITIONAL:
        return f"{parameter.name}..."
    name = parameter.name + "=" * (parameter.kind is parameter.KEYWORD_ONLY)
    return name if parameter.default is parameter.empty else f"[{name}]"


def filters():
    yield "Filter", "Gives"
    for name, function in templates.BUILT_IN_FILTERS.items():
        yield f"`{name}`", function.__doc__


def plugin_hooks():
    yield "Hook", "Registers"
    for kind in KINDS:
        yield f"`pfschemes_{kind}`", getattr(hookspecs, f"pfschemes_{kind}").__doc__


def keys():
    yield "Key", "Meaning"
    yield from _keys_of(json_schema(), "")


def parameter_keys():
    yield "Key", "Meaning"
    yield from _keys_of(json_schema()["$defs"]["parameter"], "")


def _keys_of(schema, prefix):
    for name, rule in schema.get("properties", {}).items():
        values = ", ".join(f"`{value}`" for value in rule.get("enum", ()))
        yield f"`{prefix}{name}`", rule["description"] + f" Values: {values}." * bool(values)
        yield from _keys_of(rule, f"{prefix}{name}.")
        yield from _keys_of(rule.get("items", {}), f"{prefix}{name}[].")


def caps():
    yield "What", "At most"
    figures = {
        "Bytes in a file": yamlfile.MAX_BYTES,
        "Values in a file": yamlfile.MAX_VALUES,
        "Of those, outside `constants` and vectors' lists and `params`": yamlfile.MAX_SETTINGS,
        "Depth of YAML": yamlfile.MAX_DEPTH,
        "Characters in a YAML key": yamlfile.MAX_KEY_LENGTH,
        "Bases above a scheme": catalogue.MAX_BASES,
        "Parameters, constants and steps together": compiler.MAX_NAMES,
        "Characters in one of their names": compiler.MAX_NAME_LENGTH,
        "Characters in a template": templates.MAX_LENGTH,
        "Filters on a field": templates.MAX_FILTERS,
        "Bytes that a template's fields add up to": templates.MAX_VALUE_BYTES,
        "Characters in a formula": limits.FORMULA_LENGTH,
        "Characters in all of a scheme's formulas": compiler.MAX_FORMULA_TEXT,
        "Depth of a formula": limits.FORMULA_DEPTH,
        "Bits in an integer": limits.INTEGER_BITS,
        "Items in a list that a formula builds": limits.LIST_ITEMS,
        "Depth of nested lists": limits.LIST_DEPTH,
        "Characters in text": limits.TEXT_LENGTH,
        "Places or digits to round to": limits.DECIMAL_PLACES,
        "Digests for one bet": limits.DIGESTS,
        "Bytes in those digests": calculation.MAX_STREAM_BYTES,
        "A template's fields in bytes, times those digests": templates.MAX_HASHED_BYTES,
        f"Rereads for one bet, each of up to {limits.REREAD_BITS} bits": limits.REREADS,
        "Operations for one bet": limits.OPERATIONS,
    }
    yield from ((label, f"{figure:,}") for label, figure in figures.items())


TABLES = {it.__name__: it for it in (functions, filters, plugin_hooks, keys, parameter_keys, caps)}


def updated(page):
    def table(marker):
        header, *rows = ([_cell(text) for text in row] for row in TABLES[marker[1]]())
        lines = (f"| {' | '.join(row)} |\n" for row in (header, ["---", "---"], *rows))
        return f"<!-- generated: {marker[1]} -->\n" + "".join(lines)

    return _TABLE.sub(table, page.read_text(encoding="utf-8"))


def _cell(text):
    return " ".join(text.split()).replace("|", "\\|")


if __name__ == "__main__":
    for page in PAGES:
        page.write_text(updated(page), encoding="utf-8")
