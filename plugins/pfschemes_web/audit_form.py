"""Audits the files of a form, in memory."""

from collections import Counter
from collections.abc import Iterable, Mapping

from werkzeug.datastructures import FileStorage, MultiDict

import pfschemes
from pfschemes import Catalogue, InputError, Report, Source


def audit(
    files: "MultiDict[str, FileStorage]",
    form: Mapping[str, str],
    catalogue: Catalogue,
    max_steps: int,
) -> Report:
    names: Counter[str] = Counter()
    histories = _sources(files.getlist("histories"), names)
    if not histories:
        raise InputError("Choose at least one file of bets.")
    seeds = _sources(files.getlist("seeds"), names)
    if form.get("pasted_seeds", "").strip():
        seeds.append(Source("pasted seeds", form["pasted_seeds"].encode()))
    return pfschemes.verify(
        *histories,
        seeds=seeds,
        scheme=form.get("scheme") or None,
        server_seed=form.get("server_seed") or None,
        client_seed=form.get("client_seed") or None,
        commitment=form.get("commitment", "").strip() or None,
        params=_pairs(form.get("params", "")),
        columns=_pairs(form.get("columns", "")),
        decimal_mark=form.get("decimal_mark") or None,
        corrections=_lines(form.get("corrections", "")),
        max_steps=max_steps,
        catalogue=catalogue,
    )


def _sources(uploads: Iterable[FileStorage], names: Counter[str]) -> list[Source]:
    """Two sites' exports may have one name, and a finding must say which it means."""
    sources = []
    for upload in uploads:
        if name := upload.filename:
            names[name] += 1
            own = name if names[name] == 1 else f"{name} ({names[name]})"
            sources.append(Source(own, upload.read()))
    return sources


def _lines(text: str) -> list[str]:
    return [line.strip() for line in text.splitlines() if line.strip()]


def _pairs(text: str) -> dict[str, str]:
    pairs = [line.partition("=") for line in _lines(text)]
    for name, equals, _ in pairs:
        if not equals:
            raise InputError(f'Expected name=value on each line, got "{name[:70]}".')
    return {name.strip(): value.strip() for name, _, value in pairs}
