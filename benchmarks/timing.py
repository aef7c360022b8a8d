"""What the benchmarks share: whole-process timing, C baselines, and Markdown tables."""

import atexit
import os
import platform
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

HERE = Path(__file__).resolve().parent
Command = Sequence[object]


class Run(NamedTuple):
    seconds: float
    # Peak resident memory.
    megabytes: float
    # The last 64 KB of standard output.
    output: str


@cache
def scratch() -> Path:
    """A folder that lasts as long as this process."""
    folder = tempfile.mkdtemp(prefix="pfschemes-benchmarks-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return Path(folder)


def python(*arguments: object) -> Command:
    return [sys.executable, *arguments]


def pfschemes(*arguments: object) -> Command:
    return python("-m", "pfschemes", *arguments)


def compile_c(source: Path) -> Path:
    """Build a baseline against OpenSSL, tuned for this processor."""
    program = scratch() / source.stem
    options = ["-O3", "-march=native", "-Wno-deprecated-declarations"]
    subprocess.run(["cc", *options, source, "-o", program, "-lcrypto", "-lm"], check=True)
    return program


def run(command: Command, *, codes: Sequence[int] = (0,), **variables: str) -> Run:
    """Time one process from start to exit, with its output going to a pipe."""
    # An installed user has compiled bytecode, even where a checkout is kept free of it.
    bytecode = {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": str(scratch() / "bytecode")}
    words = [str(word) for word in command]
    with tempfile.TemporaryFile() as errors:
        start, tail = time.perf_counter(), b""
        with subprocess.Popen(
            words, stdout=subprocess.PIPE, stderr=errors, env=os.environ | bytecode | variables
        ) as process:
            while block := process.stdout.read1(1 << 16):
                tail = (tail + block)[-(1 << 16) :]
            _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        if (code := os.waitstatus_to_exitcode(status)) not in codes:
            errors.seek(0)
            raise RuntimeError(f"{' '.join(words)} exited with {code}:\n{errors.read().decode()}")
    unit = 1 if sys.platform == "darwin" else 1024
    return Run(seconds, usage.ru_maxrss * unit / 1e6, tail.decode(errors="replace"))


def side_by_side(*commands: Command, repeats: int = 3, codes: Sequence[int] = (0,)) -> list[Run]:
    """The best run of each command. They take turns, so that all meet the same noise."""
    rounds = [[run(command, codes=codes) for command in commands] for _ in range(repeats)]
    return [min(runs) for runs in zip(*rounds, strict=True)]


def hardware() -> str:
    cpuinfo = Path("/proc/cpuinfo")
    lines = cpuinfo.read_text().splitlines() if cpuinfo.exists() else []
    facts = {key.strip(): value.strip() for key, _, value in (it.partition(":") for it in lines)}
    flags = [it for it in ("avx2", "avx512f", "sha_ni") if it in facts.get("flags", "").split()]
    name = facts.get("model name") or platform.processor() or platform.machine()
    details = [f"family {facts['cpu family']}"] if "cpu family" in facts else []
    return (
        f"{name} ({', '.join([*details, f'{os.cpu_count()} cores', *flags])}), "
        f"{platform.system()}, Python {platform.python_version()}"
    )


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print a Markdown table, each row as soon as it is known."""
    print(f"| {' | '.join(header)} |\n|{'---|' * len(header)}", flush=True)
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |", flush=True)
