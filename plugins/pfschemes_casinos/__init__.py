"""The catalogue's schemes that need Python, with the parts that they name.

Every run imports this module, so each part's module loads only when a scheme first calls it.
"""

from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import Any

from pfschemes import Register, hookimpl


def _deferred(module: str, name: str) -> Callable[..., Any]:
    function: Any = None

    def call(*arguments: Any) -> Any:
        nonlocal function
        function = function or getattr(import_module(f"{__name__}.{module}"), name)
        return function(*arguments)

    return call


@hookimpl
def pfschemes_scheme_folders(register: Register) -> None:
    register("casinos", Path(__file__).with_name("schemes"))


@hookimpl
def pfschemes_commitments(register: Register) -> None:
    register("bustadice", _deferred("bustadice", "commitment"))


@hookimpl
def pfschemes_messages(register: Register) -> None:
    register("bustadice", _deferred("bustadice", "message"))


@hookimpl
def pfschemes_filters(register: Register) -> None:
    register("bustadice_game_seed", _deferred("bustadice", "game_seed"))
    register("int32", _deferred("dice999", "int32"))


@hookimpl
def pfschemes_digests(register: Register) -> None:
    register("bls-hmac-sha256", _deferred("vx", "digest"))
    register("repeated-sha512", _deferred("dice999", "repeated_sha512"))


@hookimpl
def pfschemes_mappings(register: Register) -> None:
    register("bcgame-baccarat", _deferred("bcgame", "baccarat"))
    register("bcgame-keno", _deferred("bcgame", "keno"))
    register("bcgame-mines", _deferred("bcgame", "mines"))
    register("bcgame-video-poker", _deferred("bcgame", "video_poker"))
    register("rogervila-crash", _deferred("rogervila", "crash"))
