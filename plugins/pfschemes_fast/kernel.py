"""The compiled loop: writes sixteen rows' messages, pads them, and hashes them side by side.

It works on bare addresses, which `layout` provides, and calls nothing outside itself. So its
machine code can be saved, and run later without Numba.
"""

from typing import Any

from pfschemes_fast.intrinsics import (
    c_function,
    clear_chunk,
    copy_chunk,
    hex_chunk,
    inlined,
    read,
    state_operations,
    trailing_zeros,
    write,
    write_big_endian,
)
from pfschemes_fast.layout import CHUNK, DECIMAL, FIXED, HEX, LANES, WORK_AREAS
from pfschemes_fast.sha2 import Variant

_EIGHT_DIGITS = 10**8
_EACH_BYTE = 0x0101010101010101


@inlined
def _copy(target: int, source: int, length: int) -> int:
    done = 0
    while done < length:
        copy_chunk(target + done, source + done)
        done += CHUNK
    return target + length


@inlined
def _hex(target: int, source: int, length: int) -> int:
    for done in range(0, length, CHUNK):
        hex_chunk(target + 2 * done, source + done)
    return target + 2 * length


@inlined
def _eight_digits(number: int) -> int:
    """The digits of a number below 10**8, one in each byte, the first in the lowest."""
    # Each step divides all the fields of a word at once, by multiplying and shifting.
    high = (number * 109951163) >> 40
    fours = high | (number - high * 10_000) << 32
    high = (fours * 10486) >> 20 & 0x7F0000007F
    twos = high | (fours - high * 100) << 16
    high = (twos * 103) >> 10 & 0x000F000F000F000F
    return high | (twos - high * 10) << 8


@inlined
def _decimal(target: int, number: int) -> int:
    if number < _EIGHT_DIGITS:
        groups, rest = 0, 0
    elif number < _EIGHT_DIGITS**2:
        groups, (number, rest) = 1, divmod(number, _EIGHT_DIGITS)
    else:
        groups, (number, rest) = 2, divmod(number, _EIGHT_DIGITS**2)
    digits = _eight_digits(number)
    zeros: int = trailing_zeros(digits | 1 << 56) >> 3
    write(target, (digits + 48 * _EACH_BYTE) >> 8 * zeros)
    target += 8 - zeros
    for group in range(groups, 0, -1):
        write(target + 8 * (group - 1), _eight_digits(rest % _EIGHT_DIGITS) + 48 * _EACH_BYTE)
        rest //= _EIGHT_DIGITS
    return target + 8 * groups


@inlined
def _write_rows(table: int, first: int, last: int, text: int, lane: int, lengths: int) -> None:
    """Run the pieces together, a row in each lane. Spare lanes repeat the row `last`."""
    for index in range(LANES):
        write(lengths + 8 * index, 0)
    for piece in range(table + 16, table + 16 + 32 * read(table), 32):
        kind, data, steps, sizes = read(piece), read(piece + 8), read(piece + 16), read(piece + 24)
        for index in range(LANES):
            row, start = min(first + index, last), text + index * lane
            end = start + read(lengths + 8 * index)
            if kind == FIXED:
                end = _copy(end, data + row * steps, sizes)
            elif kind == DECIMAL:
                end = _decimal(end, read(data + 8 * row))
            elif kind == HEX:
                end = _hex(end, data + row * steps, sizes)
            else:
                end = _copy(end, data + read(steps + 8 * row), read(sizes + 8 * row))
            write(lengths + 8 * index, end - start)


def compile_kernel(variant: Variant) -> Any:
    """The kernel for one variant, as a C function of seven 64-bit integers."""
    initialise, pad_digest, gather, compress, write_digests = state_operations(variant)
    block, digest = variant.block_bytes, variant.digest_bytes
    # A padded message ends with its length, in two words.
    trailer = 2 * variant.word_bytes

    # The bytes of a state, and of each area of the room for work.
    size = LANES * digest

    @inlined
    def take_block(after: int, before: int, text: int, lane: int, left: int) -> None:
        """The two areas that follow `left` are for the block."""
        gather(left + size, text, lane)
        compress(after, before, left + size, left)

    @inlined
    def clear_after(end: int) -> None:
        for offset in range(0, block + CHUNK, CHUNK):
            clear_chunk(end + offset)

    @inlined
    def finish(
        state: int, start: int, taken: int, text: int, lane: int, lengths: int, left: int
    ) -> None:
        """Pad the lanes and hash them, going on from a state that has `taken` bytes in it."""
        most = 0
        for index in range(LANES):
            row, length = text + index * lane, read(lengths + 8 * index)
            padded = (length + trailer + block) & -block
            clear_after(row + length)
            write(row + length, 0x80)
            write_big_endian(row + padded - 8, 8 * (taken + length))
            write(left + 8 * index, padded)
            most = max(most, padded)
        for offset in range(0, most, block):
            take_block(state, state if offset else start, text + offset, lane, left)
            for index in range(LANES):
                write(left + 8 * index, read(left + 8 * index) - block)

    @inlined
    def take_key(state: int, fresh: int, pad: int, text: int, lane: int, left: int) -> None:
        for index in range(LANES):
            write(left + 8 * index, block)
            for offset in range(0, block, 8):
                place = text + index * lane + offset
                write(place, read(place) ^ pad * _EACH_BYTE)
        take_block(state, fresh, text, lane, left)

    @inlined
    def fit_keys(
        state: int, fresh: int, spare: int, text: int, lane: int, lengths: int, left: int
    ) -> None:
        """Make each key one block long, as RFC 2104 does: hash it if longer, then add zeros."""
        longest = 0
        for index in range(LANES):
            longest = max(longest, read(lengths + 8 * index))
        if longest > block:
            finish(state, fresh, 0, text, lane, lengths, left)
            write_digests(spare, digest, state)
        for index in range(LANES):
            row, length = text + index * lane, read(lengths + 8 * index)
            clear_after(
                _copy(row, spare + index * digest, digest) if length > block else row + length
            )

    def hash_rows(
        key: int, message: int, first: int, end: int, digests: int, work: int, lane: int
    ) -> None:
        """Hash rows `first` to `end`, and up to the next multiple of the lanes. No key is 0."""
        fresh, inner, outer, state = work, work + size, work + 2 * size, work + 3 * size
        lengths, left, text = work + 5 * size, work + 6 * size, work + WORK_AREAS * size
        initialise(fresh)
        # With this after it, the inner hash's state is the outer hash's block as it lies.
        pad_digest(state + size)
        for row in range(first, end, LANES):
            if key and (row == first or read(key + 8)):
                _write_rows(key, row, end - 1, text, lane, lengths)
                fit_keys(state, fresh, inner, text, lane, lengths, left)
                take_key(inner, fresh, 0x36, text, lane, left)
                take_key(outer, fresh, 0x36 ^ 0x5C, text, lane, left)
            _write_rows(message, row, end - 1, text, lane, lengths)
            finish(state, inner if key else fresh, block if key else 0, text, lane, lengths, left)
            if key:
                for index in range(LANES):
                    write(left + 8 * index, block)
                compress(state, outer, state, left)
            write_digests(digests + row * digest, digest, state)

    return c_function(hash_rows)
