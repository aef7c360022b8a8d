"""The child process: plays each job that it is sent, in a fresh Lua 5.1 state."""

import os
import sys
import threading
import time
from array import array
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path
from typing import Any, NoReturn

from lupa import lua51

from pfschemes_lua.sandbox import limits, wire
from pfschemes_lua.sandbox.dialect import translate
from pfschemes_lua.sandbox.tokens import DialectError

_PROGRESS_SECONDS = 0.1
_CALLS = ("rolls", "send", "payout", "commitment", "print", "translate", "spend", "out_of_memory")
_sending = threading.Lock()


def _tell(*message: Any, doubles: bytes = b"") -> None:
    with _sending:
        wire.send(sys.stdout.buffer, list(message), doubles)


def _ask(*message: Any) -> tuple[list[Any], bytes]:
    _tell(*message)
    return wire.receive(sys.stdin.buffer)


def _abort(problem: str, placed: int | None = None, line: int | None = None) -> NoReturn:
    try:
        _tell("error", {"text": problem, "placed": placed, "line": line})
    finally:
        os._exit(1)


def _refuse_attribute(*_: object) -> NoReturn:
    raise AttributeError


def _new_state() -> Any:
    return lua51.LuaRuntime(
        encoding=None,
        register_eval=False,
        register_builtins=False,
        attribute_filter=_refuse_attribute,
        unpack_returned_tuples=True,
        max_memory=0,
    )


def _compile_host() -> dict[bytes, bytes]:
    """Our own Lua files as bytecode, which spares each of many runs the parsing."""
    dump = _new_state().eval(
        "function(code) return string.dump(assert(loadstring(code, '=host'))) end"
    )
    files = (Path(__file__).parent / "lua").glob("*.lua")
    return {file.stem.encode(): dump(file.read_bytes()) for file in files}


@lru_cache(maxsize=16)
def _translated(source: bytes) -> tuple[bytes | None, bytes | None]:
    if len(source) > 3 * limits.SCRIPT_BYTES:
        return None, b"1: too long to load"
    try:
        code = translate(source.decode(errors="surrogateescape"))
    except DialectError as error:
        return None, str(error).encode(errors="replace")
    return code.encode(errors="surrogateescape"), None


class _Host:
    """The functions that our Lua files call. A script is handed none of them."""

    def __init__(self, allowance: limits.Allowance) -> None:
        self.lua = _new_state()
        self.allowance = allowance
        self.placed = self.printed_lines = self.printed_bytes = 0
        self.progress_due = time.monotonic() + _PROGRESS_SECONDS

    def play(self, job: dict[str, Any], compiled: dict[bytes, bytes]) -> None:
        host = {name: self._sealed(getattr(self, name)) for name in _CALLS}
        lua = self.lua.globals()
        # Our files find these two, and each other, with `require`.
        lua.package.loaded.host, lua.package.loaded.job = self._to_lua(host), self._to_lua(job)
        for name, code in compiled.items():
            lua.package.preload[name] = lua.loadstring(code)
        self.allowance.earn(limits.BETS_A_RUN)
        self.lua.set_max_memory(limits.LUA_MEMORY)
        ok, result = lua.require(b"bot")()
        self.lua.set_max_memory(0)
        result = _from_lua(result)
        self.allowance.earn(result.get("bets", self.placed) - self.placed)
        _tell("done" if ok else "error", result)
        # The state holds our methods, and so would live on until Python looks for cycles.
        del self.lua

    def _sealed(self, call: Callable[..., Any]) -> Callable[..., Any]:
        """An exception would enter Lua as an object that pcall could catch, so none may."""

        def sealed(*arguments: Any) -> Any:
            try:
                return call(*arguments)
            except (MemoryError, lua51.LuaMemoryError):
                self.out_of_memory(self.placed)
            except BaseException as error:
                _abort(f"the sandbox failed ({type(error).__name__})")

        return sealed

    def _to_lua(self, value: Any) -> Any:
        if isinstance(value, dict):
            return self.lua.table_from({k.encode(): self._to_lua(v) for k, v in value.items()})
        if isinstance(value, list):
            return self.lua.table_from(value)
        return value.encode(errors="replace") if isinstance(value, str) else value

    def rolls(self, seed: int, position: int, placed: int) -> tuple[Any, int, int]:
        (seeds,), doubles = _ask("rolls", seed, position, placed)
        rolls = memoryview(doubles).cast("d").tolist()
        # Running out of memory here, outside a protected call, would crash Lua.
        self.lua.set_max_memory(0)
        table = self.lua.table_from(rolls)
        self.lua.set_max_memory(limits.LUA_MEMORY)
        return table, seeds, len(rolls) // seeds

    def send(self, subject: bytes, numbers: Any) -> None:
        _tell(subject.decode(), doubles=array("d", numbers.values()).tobytes())

    def payout(self, bet: int, signed_units: int, stake: float) -> tuple[float, ...]:
        return tuple(_ask("payout", bet, signed_units, stake)[0])

    def commitment(self, seed: int) -> Any:
        return self._to_lua(_ask("commitment", seed)[0][0])

    def print(self, text: bytes) -> bool:
        """False once the script has printed all that it may."""
        if self.printed_lines >= limits.PRINTED_LINES or self.printed_bytes >= limits.PRINTED_BYTES:
            _tell("print", "(the script prints more, which is not shown)")
            return False
        text = text if len(text) <= limits.LINE_BYTES else text[: limits.LINE_BYTES] + b"..."
        self.printed_lines += 1 + text.count(b"\n")
        self.printed_bytes += len(text)
        _tell("print", text.decode(errors="replace"))
        return True

    def translate(self, source: bytes) -> tuple[bytes | None, bytes | None]:
        return _translated(source)

    def spend(self, instructions: int, placed: int, line: int | None) -> None:
        self.allowance.earn(placed - self.placed)
        self.allowance.instructions -= instructions
        self.placed = placed
        if self.allowance.instructions < 0:
            _abort(
                "the script ran past the limit of instructions; is a loop endless?", placed, line
            )
        if time.monotonic() > self.progress_due:
            self.progress_due = time.monotonic() + _PROGRESS_SECONDS
            _tell("progress", placed)

    def out_of_memory(self, placed: int) -> NoReturn:
        _abort(f"the script ran past the limit of {limits.LUA_MEMORY >> 20} MiB of memory", placed)


def _from_lua(value: Any) -> Any:
    if lua51.lua_type(value) != "table":
        return value.decode(errors="replace") if isinstance(value, bytes) else value
    if len(value):
        return list(value.values())
    return {key.decode(): _from_lua(item) for key, item in value.items()}


def main() -> None:
    sys.setrecursionlimit(3000)  # Room for the parser at its deepest.
    compiled, allowance = _compile_host(), limits.Allowance()
    too_slow = "the script ran past the time limit; is a loop endless, or a pattern too slow?"
    allowance.watch(lambda: _abort(too_slow))
    limits.confine_process()
    while True:
        (job,), _ = wire.receive(sys.stdin.buffer)
        _Host(allowance).play(job, compiled)


if __name__ == "__main__":
    main()
