"""All use of Numba: compiling, and the SIMD vectors and bare addresses that it lacks.

Each function under `@operation` runs while the kernel is compiled, and emits LLVM instructions.
"""

import inspect
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import wraps
from typing import Any, TypeVar, cast

from llvmlite import ir
from numba import cfunc, njit, types
from numba.core import cgutils
from numba.extending import intrinsic

from pfschemes_fast.layout import CHUNK, LANES
from pfschemes_fast.sha2 import Variant

_Function = TypeVar("_Function", bound=Callable[..., Any])
_BYTE, _INT = ir.IntType(8), ir.IntType(64)


def inlined(function: _Function) -> _Function:
    """Compile a part of the kernel: once, for 64-bit integers, and only to be inlined."""
    arguments = (types.int64,) * function.__code__.co_argcount
    options = {"forceinline": True, "no_cpython_wrapper": True, "no_cfunc_wrapper": True}
    return cast(_Function, njit([arguments], error_model="numpy", **options)(function))


def c_function(function: Callable[..., None]) -> Any:
    """Compile the kernel itself, as a C function of 64-bit integers."""
    arguments = (types.int64,) * function.__code__.co_argcount
    return cfunc(types.void(*arguments), error_model="numpy")(function)


def operation(emit: Callable[..., Any]) -> Any:
    """Make `emit(builder, *values)` callable from compiled code, on 64-bit integers."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return emit(builder, *values) or _INT(0)

    def typer(context: Any, *arguments: Any) -> Any:
        return types.int64(*[types.int64] * len(arguments)), generate

    typer.__signature__ = inspect.signature(emit)  # type: ignore[attr-defined]
    return intrinsic(typer)


def shared(name: str) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """Emit a long operation once, as a function, instead of at each place that uses it."""

    def decorate(emit: Callable[..., None]) -> Callable[..., None]:
        @wraps(emit)
        def call(builder: Any, *values: Any) -> None:
            function = builder.module.globals.get(name)
            if function is None:
                kind = ir.FunctionType(ir.VoidType(), [_INT] * len(values))
                function = ir.Function(builder.module, kind, name)
                function.linkage = "linkonce_odr"
                function.attributes.add("noinline")
                body = ir.IRBuilder(function.append_basic_block())
                emit(body, *function.args)
                body.ret_void()
            builder.call(function, values)

        return call

    return decorate


@dataclass(frozen=True)
class Simd:
    """Integers side by side. Arithmetic wraps, and a plain number stands for itself in each."""

    builder: Any
    value: Any

    @staticmethod
    def load(builder: Any, address: Any, bits: int, count: int) -> "Simd":
        return Simd(builder, _load(builder, address, ir.VectorType(ir.IntType(bits), count)))

    def store(self, address: Any) -> None:
        _store(self.builder, address, self.value)

    def __add__(self, other: "Simd | int") -> "Simd":
        return self._emit(self.builder.add, other)

    def __and__(self, other: "Simd | int") -> "Simd":
        return self._emit(self.builder.and_, other)

    def __or__(self, other: "Simd | int") -> "Simd":
        return self._emit(self.builder.or_, other)

    def __xor__(self, other: "Simd | int") -> "Simd":
        return self._emit(self.builder.xor, other)

    def __lshift__(self, bits: int) -> "Simd":
        return self._emit(self.builder.shl, bits)

    def __rshift__(self, bits: int) -> "Simd":
        return self._emit(self.builder.lshr, bits)

    def rotated(self, bits: int) -> "Simd":
        width: int = self.value.type.element.width
        return (self >> bits) | (self << (width - bits))

    def where(self, tests: Any, otherwise: "Simd") -> "Simd":
        return Simd(self.builder, self.builder.select(tests, self.value, otherwise.value))

    def above(self, limit: int) -> Any:
        return self.builder.icmp_signed(">", self.value, self._operand(limit))

    def picked(self, places: Sequence[int], more: "Simd | None" = None) -> "Simd":
        """The items at these places of this vector and `more`, end to end."""
        mask = ir.Constant(ir.VectorType(ir.IntType(32), len(places)), list(places))
        both = self.value, (more or self).value
        return Simd(self.builder, self.builder.shuffle_vector(*both, mask))

    def byte_swapped(self) -> "Simd":
        kind, size = self.value.type, self.value.type.element.width // 8
        count = kind.count * size
        octets = Simd(self.builder, self.builder.bitcast(self.value, ir.VectorType(_BYTE, count)))
        swapped = octets.picked([place ^ (size - 1) for place in range(count)])
        return Simd(self.builder, self.builder.bitcast(swapped.value, kind))

    def _operand(self, other: "Simd | int") -> Any:
        kind = self.value.type
        return other.value if isinstance(other, Simd) else ir.Constant(kind, [other] * kind.count)

    def _emit(self, instruction: Any, other: "Simd | int") -> "Simd":
        return Simd(self.builder, instruction(self.value, self._operand(other)))


def _zipped(first: Simd, second: Simd) -> list[Simd]:
    """The items of the two in turn, as two vectors."""
    count = first.value.type.count
    places = [place + side for place in range(count) for side in (0, count)]
    return [first.picked(places[:count], second), first.picked(places[count:], second)]


def _transposed(rows: list[Simd]) -> list[Simd]:
    """A matrix read down its columns. As with cards, a few perfect shuffles do it."""
    half = len(rows) // 2
    for _ in range(half.bit_length()):
        rows = [part for row in range(half) for part in _zipped(rows[row], rows[half + row])]
    return rows


def _load(builder: Any, address: Any, kind: Any) -> Any:
    return builder.load(builder.inttoptr(address, kind.as_pointer()), align=1)


def _store(builder: Any, address: Any, value: Any) -> None:
    builder.store(value, builder.inttoptr(address, value.type.as_pointer()), align=1)


def _spaced(builder: Any, first: Any, step: Any, count: int) -> list[Any]:
    return [builder.add(first, builder.mul(step, _INT(index))) for index in range(count)]


@operation
def read(builder: Any, address: Any) -> Any:
    """The eight bytes there, as an integer."""
    return _load(builder, address, _INT)


@operation
def write(builder: Any, address: Any, value: Any) -> None:
    _store(builder, address, value)


@operation
def write_big_endian(builder: Any, address: Any, value: Any) -> None:
    _store(builder, address, builder.bswap(value))


@operation
def trailing_zeros(builder: Any, value: Any) -> Any:
    return builder.cttz(value, ir.IntType(1)(0))


@operation
def copy_chunk(builder: Any, target: Any, source: Any) -> None:
    Simd.load(builder, source, 8, CHUNK).store(target)


@operation
def clear_chunk(builder: Any, target: Any) -> None:
    _store(builder, target, ir.Constant(ir.VectorType(_BYTE, CHUNK), None))


@operation
def hex_chunk(builder: Any, target: Any, source: Any) -> None:
    """Write a chunk as twice as many hex digits."""
    octets = Simd.load(builder, source, 8, CHUNK)
    places = _spaced(builder, target, _INT(CHUNK), 2)
    for digits, place in zip(_zipped(octets >> 4, octets & 15), places, strict=True):
        (digits + (ord("a") - 10)).where(digits.above(9), digits + ord("0")).store(place)


def _all_rounds(builder: Any, variant: Variant, state: list[Simd], block: list[Simd]) -> list[Simd]:
    """Emit sixteen rounds in a loop: unrolled further, they outgrow the instruction cache."""
    word = state[0].value.type.element
    table = ir.Constant(ir.ArrayType(word, variant.rounds), variant.round_constants())
    constants = cgutils.global_constant(builder, f"{variant.name}_constants", table)
    slots = [cgutils.alloca_once_value(builder, vector.value) for vector in (*state, *block)]

    def constant(first: Any, offset: int) -> Simd:
        place = builder.gep(constants, [_INT(0), builder.add(first, _INT(offset))])
        alone = builder.bitcast(builder.load(place), ir.VectorType(word, 1))
        return Simd(builder, alone).picked([0] * LANES)

    def sixteen_rounds(first: Any) -> tuple[list[Simd], list[Simd]]:
        words = [Simd(builder, builder.load(slot)) for slot in slots]
        sixteen = (constant(first, offset) for offset in range(16))
        return variant.sixteen_rounds(words[:8], words[8:], sixteen)

    last = _INT(variant.rounds - 16)
    with cgutils.for_range_slice(builder, _INT(0), last, _INT(16)) as (first, _):
        state, block = sixteen_rounds(first)
        for slot, vector in zip(slots, (*state, *block), strict=True):
            builder.store(vector.value, slot)
    # The last sixteen stand apart, so that the compiler drops their needless schedule.
    return sixteen_rounds(last)[0]


def state_operations(variant: Variant) -> tuple[Any, Any, Any, Any, Any]:
    """The operations on a state, which lies in memory as eight vectors. A block is sixteen."""
    bits = 8 * variant.word_bytes

    def places(builder: Any, state: Any, count: int = 8) -> list[Any]:
        return _spaced(builder, state, _INT(LANES * variant.word_bytes), count)

    def load(builder: Any, state: Any, count: int = 8) -> list[Simd]:
        return [Simd.load(builder, at, bits, LANES) for at in places(builder, state, count)]

    def fill(builder: Any, state: Any, words: Sequence[int]) -> None:
        kind = ir.VectorType(ir.IntType(bits), LANES)
        for place, word in zip(places(builder, state), words, strict=True):
            _store(builder, place, ir.Constant(kind, [word] * LANES))

    @operation
    def initialise(builder: Any, state: Any) -> None:
        fill(builder, state, variant.initial_state())

    @operation
    def pad_digest(builder: Any, half: Any) -> None:
        """Write the half block that follows a digest, as the message of HMAC's outer hash."""
        length = 8 * (variant.block_bytes + variant.digest_bytes)
        fill(builder, half, [1 << bits - 1, 0, 0, 0, 0, 0, 0, length])

    @operation
    @shared(f"pfschemes_{variant.name}_gather")
    def gather(builder: Any, block: Any, text: Any, lane: Any) -> None:
        """Make a block of vectors from the start of each lane of text."""
        starts = _spaced(builder, text, lane, LANES)
        words = _transposed([Simd.load(builder, at, bits, 16).byte_swapped() for at in starts])
        for place, word in zip(places(builder, block, 16), words, strict=True):
            word.store(place)

    @operation
    @shared(f"pfschemes_{variant.name}")
    def compress(builder: Any, after: Any, before: Any, block: Any, left: Any) -> None:
        """Take in a block, except in the lanes whose count in `left` has run out."""
        new = _all_rounds(builder, variant, load(builder, before), load(builder, block, 16))
        busy = Simd.load(builder, left, 64, LANES).above(0)
        for place, word, old in zip(
            places(builder, after), new, load(builder, before), strict=True
        ):
            (old + word).where(busy, old).store(place)

    @operation
    def write_digests(builder: Any, target: Any, step: Any, state: Any) -> None:
        pairs = _transposed([word.byte_swapped() for word in load(builder, state)])
        digests = [pair.picked(range(first, first + 8)) for pair in pairs for first in (0, 8)]
        for digest, place in zip(digests, _spaced(builder, target, step, LANES), strict=True):
            digest.store(place)

    return initialise, pad_digest, gather, compress, write_digests
