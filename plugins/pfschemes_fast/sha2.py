"""SHA-256 and SHA-512 as in FIPS 180-4. They differ only in the numbers that `Variant` holds."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

# Anything with `+`, `^`, `&`, `|`, `>>` and `rotated` that wraps at the variant's word size.
Word: TypeAlias = Any
Shifts: TypeAlias = tuple[int, int, int]


@dataclass(frozen=True)
class Variant:
    name: str
    word_bytes: int
    rounds: int
    # The standard's capital sigmas, which rotate three times.
    round_shifts: tuple[Shifts, Shifts]
    # Its small sigmas, which rotate twice and shift once.
    schedule_shifts: tuple[Shifts, Shifts]

    @property
    def block_bytes(self) -> int:
        return 16 * self.word_bytes

    @property
    def digest_bytes(self) -> int:
        return 8 * self.word_bytes

    def initial_state(self) -> list[int]:
        return self._roots_of_primes(2, 8)

    def round_constants(self) -> list[int]:
        return self._roots_of_primes(3, self.rounds)

    def sixteen_rounds(
        self, state: Sequence[Word], schedule: Sequence[Word], constants: Iterable[Word]
    ) -> tuple[list[Word], list[Word]]:
        """The eight working words after these rounds, and the next sixteen of the schedule."""
        (big0, big1), (small0, small1) = self.round_shifts, self.schedule_shifts
        a, b, c, d, e, f, g, h = state
        w = list(schedule)
        for constant in constants:
            t1 = w[-16] + constant + h + (g ^ (e & (f ^ g))) + _big(e, big1)
            t2 = ((a & b) | (c & (a | b))) + _big(a, big0)
            a, b, c, d, e, f, g, h = t1 + t2, a, b, c, d + t1, e, f, g
            w.append(w[-16] + _small(w[-15], small0) + w[-7] + _small(w[-2], small1))
        return [a, b, c, d, e, f, g, h], w[-16:]

    def _roots_of_primes(self, degree: int, count: int) -> list[int]:
        """The first bits after the point, which is how the standard defines its constants."""
        bits = 8 * self.word_bytes
        primes = [n for n in range(2, 410) if all(n % divisor for divisor in range(2, n))]
        return [_root(prime << degree * bits, degree) % (1 << bits) for prime in primes[:count]]


def _root(number: int, degree: int) -> int:
    """The root, rounded down."""
    root = 0
    for bit in reversed(range(number.bit_length() // degree + 1)):
        if (root | 1 << bit) ** degree <= number:
            root |= 1 << bit
    return root


def _big(x: Word, by: Shifts) -> Word:
    return x.rotated(by[0]) ^ x.rotated(by[1]) ^ x.rotated(by[2])


def _small(x: Word, by: Shifts) -> Word:
    return x.rotated(by[0]) ^ x.rotated(by[1]) ^ (x >> by[2])


VARIANTS = {
    variant.name: variant
    for variant in (
        Variant("sha256", 4, 64, ((2, 13, 22), (6, 11, 25)), ((7, 18, 3), (17, 19, 10))),
        Variant("sha512", 8, 80, ((28, 34, 39), (14, 18, 41)), ((1, 8, 7), (19, 61, 6))),
    )
}
