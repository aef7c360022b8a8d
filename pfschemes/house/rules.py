"""Which schemes a house can run, and the copy of the rules that it keeps for good."""

import hashlib
import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from pfschemes._util.files import replacing
from pfschemes.errors import InputError, PfschemesError
from pfschemes.schemes.catalogue import SUFFIXES, Catalogue
from pfschemes.schemes.scheme import Scheme

# Keys that can change without any effect on a bet.
_COMMENTARY = {
    *("title", "description", "sources", "evidence", "era", "game"),
    *("vectors", "doubt", "board", "result", "seeds", "other_names"),
}


def refuse_unfit(scheme: Scheme) -> None:
    faults = {
        "is a hash chain": scheme.chain,
        "has no nonce": "nonce" not in scheme.inputs,
        "has no client seed": "client_seed" not in scheme.inputs,
        "has seeds that all players share": scheme.shared_seeds,
        "has no commitment": not scheme.has_commitment,
    }
    for fault, found in faults.items():
        if found:
            raise InputError(
                f"{scheme.id} {fault}; the house runs schemes with a committed server seed, "
                "a client seed and a nonce"
            )


def written_rules(scheme: Scheme) -> str:
    """The scheme with its bases merged in, as JSON that is also a scheme file."""
    keys = {key: value for key, value in scheme.definition.keys.items() if key != "extends"}
    # A scheme written in Python may hold functions, of which only the names can be kept.
    return json.dumps(
        keys, ensure_ascii=False, indent=1, default=lambda fn: getattr(fn, "__name__", "function")
    )


class StoredRules:
    """The scheme as it was when the database was made, whatever has become of its file."""

    def __init__(self, name: str, text: str, catalogue: Catalogue, given: Scheme | None) -> None:
        self._text = text
        self._keys: Mapping[str, Any] = json.loads(text)
        self._listed = self._in_catalogue(name, catalogue)
        self.scheme = self._listed or given or catalogue.define(name, self._keys, validate=False)

    def same_as(self, scheme: Scheme) -> bool:
        return _in_effect(json.loads(written_rules(scheme))) == _in_effect(self._keys)

    def name_for_export(self, database: Path) -> str:
        """The catalogue id while it means these rules, or else a file that is written for them."""
        if self._listed:
            return self._listed.id
        content = self._text.encode()
        path = Path(f"{database}-{hashlib.sha256(content).hexdigest()[:8]}.yaml")
        if not path.is_file() or path.read_bytes() != content:
            with replacing(path) as draft:
                draft.write_bytes(content)
        return str(path)

    def _in_catalogue(self, name: str, catalogue: Catalogue) -> Scheme | None:
        if name.lower().endswith(SUFFIXES):
            return None
        try:
            scheme = catalogue.get(name)
        except PfschemesError:
            return None
        return scheme if self.same_as(scheme) else None


def _in_effect(keys: Mapping[str, Any]) -> dict[str, str]:
    rules = {key: value for key, value in _without_roles(keys).items() if key not in _COMMENTARY}
    if "bet" in rules:
        rules["bet"] = _without_roles(rules["bet"])
    # As text, because the order of steps matters, and so does 1 against 1.0.
    return {key: json.dumps(value) for key, value in rules.items()}


def _without_roles(section: Mapping[str, Any]) -> Mapping[str, Any]:
    """To state whose a parameter is changes no bet."""
    params = {
        name: {key: value for key, value in keys.items() if key not in ("role", "unit", "known")}
        for name, keys in section.get("params", {}).items()
    }
    return {**section, "params": params} if params else section
