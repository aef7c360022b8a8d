"""Keeps the kernel's machine code on disk, and loads it with llvmlite alone.

Numba's own cache needs Numba, which takes as long to start as `hashlib` does for half a million
digests. Loading the saved code takes a twentieth of that.
"""

import ctypes
import hashlib
import os
import tempfile
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeAlias

import llvmlite
import llvmlite.binding as llvm
from platformdirs import user_cache_path

from pfschemes import InputError, replacing
from pfschemes_fast.sha2 import Variant

# See `hash_rows` in the kernel. A call through ctypes releases the GIL.
Kernel: TypeAlias = Callable[[int, int, int, int, int, int, int], None]
_SIGNATURE = ctypes.CFUNCTYPE(None, *[ctypes.c_int64] * 7)
_ENTRY = "hash_rows"
_HERE = Path(__file__).parent
_CHECKSUM_BYTES = 32


def saved_kernel(variant: Variant) -> Kernel | None:
    """The kernel that an earlier run compiled, if it is intact."""
    for folder in _folders():
        with suppress(OSError):
            content = (folder / _file_name(variant)).read_bytes()
            checksum, code = content[:_CHECKSUM_BYTES], content[_CHECKSUM_BYTES:]
            if checksum == hashlib.sha256(code).digest():
                return _load(code)
    return None


def new_kernel(variant: Variant) -> Kernel:
    """Compile the kernel, and save it if there is anywhere to."""
    from pfschemes_fast.kernel import compile_kernel

    compiled = compile_kernel(variant)
    module = llvm.parse_assembly(compiled.inspect_llvm())
    called = [function.name for function in module.functions if function.is_declaration]
    if not all(name.startswith("llvm.") for name in called):
        # This Numba left in calls to its runtime, so the code cannot run without it.
        return _bound(compiled.address, compiled)
    module.get_function(compiled.native_name).name = _ENTRY
    code = _machine().emit_object(module)
    if folder := writable_folder():
        # Another process may be reading or writing the same file.
        with suppress(OSError, InputError), replacing(folder / _file_name(variant)) as draft:
            draft.write_bytes(hashlib.sha256(code).digest() + code)
    return _load(code)


def writable_folder() -> Path | None:
    for folder in _folders():
        with suppress(OSError):
            folder.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryFile(dir=folder):
                return folder
    return None


def _folders() -> list[Path]:
    if chosen := os.environ.get("NUMBA_CACHE_DIR"):
        return [Path(chosen, "pfschemes")]
    folders = [_HERE / "__pycache__"]
    # An account with no home gets an error or a relative path, from which no code may be loaded.
    with suppress(RuntimeError):
        folders.append(user_cache_path("pfschemes", appauthor=False))
    return [folder for folder in folders if folder.is_absolute()]


def _file_name(variant: Variant) -> str:
    """A name that changes with anything that would make the code wrong."""
    facts = hashlib.sha256(repr((llvmlite.__version__, _processor())).encode())
    for source in sorted(_HERE.glob("*.py")):
        facts.update(source.read_bytes())
    return f"{variant.name}-{facts.hexdigest()[:24]}.kernel"


@cache
def _processor() -> tuple[str, str, str]:
    try:
        features = llvm.get_host_cpu_features().flatten()
    except RuntimeError:
        features = ""
    return llvm.get_process_triple(), llvm.get_host_cpu_name(), features


def _machine() -> Any:
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    triple, name, features = _processor()
    return llvm.Target.from_triple(triple).create_target_machine(name, features, opt=3, jit=True)


def _load(code: bytes) -> Kernel:
    engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), _machine())
    engine.add_object_file(llvm.ObjectFileRef.from_data(code))
    engine.finalize_object()
    return _bound(engine.get_function_address(_ENTRY), engine)


def _bound(address: int, owner: object) -> Kernel:
    if not address:
        raise RuntimeError("the compiled kernel has no entry point")
    kernel = _SIGNATURE(address)
    # The code is freed with its owner.
    kernel.owner = owner  # type: ignore[attr-defined]
    return kernel
