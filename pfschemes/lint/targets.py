"""Which schemes `check` is asked about."""

import os
from collections.abc import Sequence
from pathlib import Path

from pfschemes.errors import InputError, shown
from pfschemes.schemes.catalogue import SUFFIXES, Catalogue, is_base, scheme_files


def scheme_names(targets: Sequence[str], catalogue: Catalogue) -> list[str]:
    """The ids and paths that files, folders, sites and ids stand for; all ids if there is none."""
    if not targets:
        return catalogue.ids()
    names = [name for target in targets for name in _expanded(target, catalogue)]
    if not names:
        raise InputError("a file whose name starts with _ is a base: check one that extends it")
    return list(dict.fromkeys(names))


def _expanded(target: str, catalogue: Catalogue) -> list[str]:
    if target.lower().endswith(SUFFIXES):
        # A shell's *.yaml takes in the bases too.
        return [] if is_base(Path(target).name) else [target]
    if not os.path.isdir(target):  # noqa: PTH112 - unlike Path's, it takes any name
        site = target.rstrip("/") + "/"
        return [name for name in catalogue.ids() if name.startswith(site)] or [target]
    # A base is checked through the schemes that extend it.
    files = [path for name, path in scheme_files(Path(target)) if not is_base(name)]
    if not files:
        raise InputError(f"there is no scheme file in {shown(target, 200)}")
    return [catalogue.id_of(path) or str(path) for path in files]
