"""Writes the starters from their templates. Nothing that exists is ever overwritten."""

import os
import re
from importlib.util import find_spec
from pathlib import Path

import jinja2

from pfschemes.errors import InputError, shown
from pfschemes.schemes.catalogue import SUFFIXES, Catalogue
from pfschemes.schemes.validation import CATALOGUE

_TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader("pfschemes.scaffold"),
    keep_trailing_newline=True,
    undefined=jinja2.StrictUndefined,
)
_SCHEMA = CATALOGUE / "schema.json"
_SITE = re.compile(r"[a-z0-9]+(-[a-z0-9]+)*")
_LONGEST_SITE = 40


def new_scheme(path: Path) -> Path:
    """Write a commented scheme file, and give its path, which always ends as a YAML file's does."""
    if path.name in ("", ".."):
        raise InputError(f"expected a name for the file, got {shown(path)}")
    if path.suffix.lower() not in SUFFIXES:
        path = path.with_name(f"{path.name}.yaml")
    text = _render("dice.yaml", title=path.stem, site=path.stem, schema=_SCHEMA.as_uri())
    _write({path: text})
    return path


def new_plugin(folder: Path, catalogue: Catalogue) -> list[Path]:
    """Write an installable package for the site that the folder is named after."""
    site = re.sub(r"[_. ]", "-", folder.resolve().name.lower()).removeprefix("pfschemes-")
    package = f"pfschemes_{site.replace('-', '_')}"
    if not _SITE.fullmatch(site) or len(site) > _LONGEST_SITE:
        rule = f'up to {_LONGEST_SITE} letters, digits and "-", such as my-casino'
        raise InputError(f"{shown(site)} cannot name a plugin: use {rule}")
    if find_spec(package) or {f"{site}/dice", f"{site}/lottery"} & set(catalogue.ids()):
        raise InputError(f"{shown(site)} is taken by an installed plugin or site: choose another")

    def render(template: str, title: str = "") -> str:
        schema = "../../../schema.json"
        return _render(template, site=site, package=package, title=title, schema=schema)

    schemes = folder / package / "schemes" / site
    files = {
        folder / "pyproject.toml": render("pyproject.toml"),
        folder / "README.md": render("README.md"),
        folder / "schema.json": _SCHEMA.read_text(encoding="utf-8"),
        folder / package / "__init__.py": render("hooks.py"),
        folder / package / "lottery.py": render("lottery.py"),
        schemes / "dice.yaml": render("dice.yaml", f"{site} dice"),
        schemes / "lottery.yaml": render("lottery.yaml", f"{site} lottery"),
        folder / "tests" / "test_plugin.py": render("test_plugin.py"),
        folder / "tests" / "bets.csv": render("bets.csv"),
    }
    _write(files)
    return list(files)


def _render(template: str, **values: str) -> str:
    return _TEMPLATES.get_template(f"{template}.jinja").render(values)


def _write(files: dict[Path, str]) -> None:
    if taken := next(filter(os.path.lexists, files), None):
        raise InputError(f"{shown(taken, 200)} already exists: choose another name")
    for path, text in files.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("x", encoding="utf-8") as file:
            file.write(text)
