"""The parent's end of the sandbox."""

import importlib.util
import os
import subprocess
import sys
from contextlib import suppress
from typing import Any

from pfschemes import MissingExtraError
from pfschemes_lua.sandbox import wire

# All that Python may need to start. The child inherits no other variable.
_INHERITED = (
    "SYSTEMROOT",
    "LD_LIBRARY_PATH",
    "PYTHONHOME",
    "PYTHONDONTWRITEBYTECODE",
    "PYTHONPYCACHEPREFIX",
)
_CRASHED = {"text": "the script crashed the Lua interpreter, or the system stopped it"}


class Sandbox:
    """A child process that plays one run after another, and is killed on leaving `with`."""

    def __init__(self) -> None:
        if importlib.util.find_spec("lupa") is None:
            raise MissingExtraError("running Lua strategies", "lua")
        environment = {name: os.environ[name] for name in _INHERITED if name in os.environ}
        self._child = subprocess.Popen(
            [sys.executable, "-P", "-m", f"{__package__}.worker"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env={
                **environment,
                "TZ": "UTC0",
                "PYTHONPATH": os.pathsep.join(filter(None, sys.path)),
            },
        )
        assert self._child.stdin
        assert self._child.stdout
        self._requests, self._replies = self._child.stdout, self._child.stdin

    def __enter__(self) -> "Sandbox":
        return self

    def __exit__(self, *exception: object) -> None:
        self._child.kill()
        self._child.wait()
        self._requests.close()
        with suppress(OSError):
            self._replies.close()

    def send(self, *message: Any, doubles: bytes = b"") -> None:
        # If the child has gone, its last message says why.
        with suppress(OSError):
            wire.send(self._replies, list(message), doubles)

    def receive(self) -> tuple[list[Any], bytes]:
        try:
            return wire.receive(self._requests)
        except EOFError:
            return ["error", _CRASHED], b""
