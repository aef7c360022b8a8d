"""Finds schemes by id or by path. A file is read only when its scheme is asked for."""

import os
import re
from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from platformdirs import user_config_path

from pfschemes.errors import (
    DefinitionError,
    InputError,
    PfschemesError,
    SchemeError,
    UnknownSchemeError,
    shown,
    suggestion,
)
from pfschemes.plugins import Registry, default_registry, overrides
from pfschemes.schemes.load import Draft, draft_from_file, draft_from_keys, finish
from pfschemes.schemes.scheme import Scheme

SCHEMES_DIR = "PFSCHEMES_SCHEMES_DIR"
SUFFIXES = (".yaml", ".yml")
MAX_BASES = 10
_ID = re.compile(r"\w[\w.+-]{0,99}(/\w[\w.+-]{0,99}){0,5}")


class Folder(NamedTuple):
    path: Path
    # Our own files are validated by our tests, which spares each run the validator's import.
    shipped: bool = False


class Catalogue:
    """The schemes of all plugins and of the user's folders."""

    def __init__(
        self,
        folders: Iterable[str | os.PathLike[str]] = (),
        *,
        registry: Registry | None = None,
        allow_paths: bool = True,
    ) -> None:
        self.registry = registry or default_registry()
        self.allow_paths = allow_paths
        registered = self.registry.table("scheme_folders").values()
        found = [Folder(Path(str(entry.thing)), entry.plugin.first_party) for entry in registered]
        for path in map(Path, folders):
            if not path.is_dir():
                raise InputError(f"the schemes folder {shown(path, 200)} does not exist")
            found.append(Folder(path))
        distinct: dict[Path, Folder] = {}
        for folder in found:
            distinct.setdefault(folder.path.resolve(), folder)
        self.folders = list(distinct.values())
        self._schemes: dict[str, Scheme] = {}
        self._bases: dict[tuple[str, Path], Draft] = {}

    def without_paths(self) -> "Catalogue":
        """The same catalogue for names that come from strangers, which may only be ids."""
        closed = Catalogue(registry=self.registry, allow_paths=False)
        closed.folders = self.folders
        return closed

    def validating(self) -> "Catalogue":
        """The same catalogue, holding even the files that we ship to the JSON Schema."""
        if not any(folder.shipped for folder in self.folders):
            return self
        strict = Catalogue(registry=self.registry, allow_paths=self.allow_paths)
        strict.folders = [Folder(folder.path) for folder in self.folders]
        return strict

    def get(self, name: str | os.PathLike[str]) -> Scheme:
        """The scheme with this id, or in this YAML file."""
        name = os.fspath(name)
        if name.lower().endswith(SUFFIXES):
            return finish(self._draft(name, None, ()), self.registry)
        if name not in self._schemes:
            if is_base(name) and _files(self.folders, name):
                raise UnknownSchemeError(f"{shown(name)} is only a base for other schemes")
            self._schemes[name] = finish(self._draft(name, None, ()), self.registry)
        return self._schemes[name]

    def define(self, scheme_id: str, keys: Mapping[str, Any], *, validate: bool = True) -> Scheme:
        """A scheme from a dict with a scheme file's keys. It does not join the catalogue."""
        draft = draft_from_keys(scheme_id, keys, validate=validate)
        return finish(self._extended(draft, ()), self.registry)

    def ids(self) -> list[str]:
        found = set(self.registry.table("schemes"))
        for folder in self.folders:
            found.update(name for name, _ in scheme_files(folder.path))
        return sorted(name for name in found if _ID.fullmatch(name) and not is_base(name))

    def ships(self, name: str) -> bool:
        """True for the id of a scheme that comes with pfschemes."""
        return any(shipped for _, shipped in _files(self.folders, name))

    def id_of(self, path: Path) -> str | None:
        """The id of a file that lies in one of the catalogue's folders."""
        file = path.resolve()
        for root in (folder.path.resolve() for folder in self.folders):
            name = _id_within(root, file) if file.is_relative_to(root) else ""
            if _files(self.folders, name):
                return name
        return None

    def load(self, ids: Iterable[str] | None = None) -> tuple[list[Scheme], list[str]]:
        """The schemes that work, of these or of all, and the problems of those that do not."""
        schemes, problems = [], []
        for name in self.ids() if ids is None else ids:
            try:
                schemes.append(self.get(name))
            except PfschemesError as error:
                problems += str(error).splitlines()
        return schemes, list(dict.fromkeys(problems))

    def eras(self, scheme: Scheme) -> list[Scheme]:
        """The other eras of the same game on the same site."""
        neighbours, _ = self.load(name for name in self.ids() if name.startswith(f"{scheme.site}/"))
        return [
            other for other in neighbours if other.game == scheme.game and other.id != scheme.id
        ]

    def _draft(self, name: str, child: Path | None, bases_seen: tuple[str, ...]) -> Draft:
        """The named scheme with its bases merged in. `child` is the file that extends it."""
        if name.lower().endswith(SUFFIXES):
            if not self.allow_paths:
                raise UnknownSchemeError("a scheme must be given by its catalogue id here")
            path = (child.parent if child else Path()) / name
            if not os.path.isfile(path):  # noqa: PTH113 - unlike Path's, it takes any name
                raise UnknownSchemeError(f"there is no scheme file {shown(path, 200)}")
            return self._extended(draft_from_file(name, path), bases_seen)
        files = _files(self.folders, name)
        in_python = name in self.registry.table("schemes")
        if len(files) > 1 or (files and in_python):
            owners = [str(path) for path, _ in files]
            if in_python:
                owners.append(f"plugin {shown(self.registry.table('schemes')[name].plugin.name)}")
            raise SchemeError([f"the id {shown(name)} clashes: {' and '.join(owners)}; rename one"])
        if in_python:
            return self._extended(self._from_plugin(name), bases_seen)
        if child and not files:
            # A file that is used by its path is outside the catalogue; its base may lie beside it.
            files = _files(map(Folder, child.resolve().parents[:2]), name)
        if not files:
            hint = suggestion(name, self.ids(), most=3) or '; "pfschemes list" shows the ids'
            raise UnknownSchemeError(f"unknown scheme {shown(name)}{hint}")
        path, shipped = files[0]
        if (name, path) not in self._bases:
            draft = draft_from_file(name, path, validate=not shipped)
            self._bases[name, path] = self._extended(draft, bases_seen)
        return self._bases[name, path]

    def _from_plugin(self, name: str) -> Draft:
        try:
            found = self.registry.find("schemes", name)
        except DefinitionError as error:
            raise SchemeError([str(error)]) from None
        return draft_from_keys(name, found.thing, found.plugin.name)

    def _extended(self, draft: Draft, bases_seen: tuple[str, ...]) -> Draft:
        definition = draft.definition
        base = definition.keys.get("extends")
        if base is None:
            return draft
        if base in bases_seen or len(bases_seen) >= MAX_BASES:
            limit = f"goes in a circle, or through more than the limit of {MAX_BASES} bases"
            raise draft.failing(("extends",), limit)
        try:
            return draft.extending(self._draft(base, definition.path, (*bases_seen, base)))
        except UnknownSchemeError as error:
            raise draft.failing(("extends",), str(error)) from None


def scheme_files(folder: Path) -> list[tuple[str, Path]]:
    """The YAML files in and under a folder, hidden ones aside, each with the id it has there."""
    found = []
    for parent, folders, files in os.walk(folder):
        folders[:] = [name for name in folders if not name.startswith(".")]
        names = (name for name in files if name.endswith(SUFFIXES) and not name.startswith("."))
        found += [Path(parent, name) for name in names]
    return sorted((_id_within(folder, path), path) for path in found)


def _id_within(folder: Path, file: Path) -> str:
    return file.relative_to(folder).with_suffix("").as_posix()


def is_base(name: str) -> bool:
    return any(part.startswith("_") for part in name.split("/"))


def _files(folders: Iterable[Folder], name: str) -> list[tuple[Path, bool]]:
    """The files that have this id, each with whether we ship it."""
    if not _ID.fullmatch(name):
        return []
    places = ((root / (name + end), shipped) for root, shipped in folders for end in SUFFIXES)
    return [(path, shipped) for path, shipped in places if path.is_file()]


def config_folder() -> Path:
    """Where a user's own schemes join the catalogue without any option."""
    return user_config_path("pfschemes", appauthor=False, roaming=True) / "schemes"


def default_catalogue() -> Catalogue:
    """Our schemes, plugins', and those in the config folder or `PFSCHEMES_SCHEMES_DIR`."""
    listed = os.environ.get(SCHEMES_DIR, "").split(os.pathsep)
    folders = [*overrides.scheme_folders, *filter(None, listed)]
    if config_folder().is_dir():
        folders.append(str(config_folder()))
    return _catalogue_of(default_registry(), tuple(folders))


@cache
def _catalogue_of(registry: Registry, folders: tuple[str, ...]) -> Catalogue:
    return Catalogue(folders, registry=registry)


def get_scheme(name: str | os.PathLike[str]) -> Scheme:
    """The scheme with this catalogue id, or in this YAML file."""
    return default_catalogue().get(name)
