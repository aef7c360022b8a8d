"""Made-up casinos, composed at random and computed in plain Python, apart from pfschemes."""

import hashlib
import hmac
import math
import random
from collections.abc import Callable
from dataclasses import dataclass


def leading(digest, bits):
    return int.from_bytes(digest) >> (8 * len(digest) - bits)


def scan(digest, bits, limit):
    whole, size = int.from_bytes(digest), 8 * len(digest)
    values = (whole >> (size - end) & (2**bits - 1) for end in range(bits, size + 1, bits))
    return next((value for value in values if value < limit), 0)


def dice(rng):
    n, per = rng.choice([(10000, 100), (10001, 100), (10**6, 10**4), (10000, 1), (100, 1)])
    return _roll(rng, n, per)


def roulette(rng):
    return _roll(rng, rng.choice([37, 38, 15]), 1)


def _roll(rng, n, per):
    bits = rng.choice([24, 32, 40, 48, 52, 60, 64] if n < 10**6 else [32, 40, 48, 52, 60, 64])
    ways = {
        "scaled": lambda digest: math.floor(leading(digest, bits) / 2**bits * n),
        "modulo": lambda digest: leading(digest, bits) % n,
        "unbiased": lambda digest: scan(digest, bits, 2**bits // n * n) % n,
        "whole": lambda digest: int.from_bytes(digest) % n,
    }
    if 10**6 % n == 0:
        ways["scan"] = lambda digest: scan(digest, 20, 10**6) % n
    way = rng.choice(list(ways))
    return f"{way} {bits} {n}", lambda digest: ways[way](digest) / per


def limbo(rng):
    bits, keep = rng.choice([24, 32, 52]), 100 - rng.choice([1, 2, 3, 4, 5, 0.5, 2.5])
    ways = {
        "rising": lambda h: keep / (1 - h / 2**bits),
        "falling": lambda h: 2**bits / (h + 1) * keep,
        "inverse": lambda h: keep / (h / 2**bits),
    }
    way = rng.choice(list(ways))
    return (
        f"{way} {bits} {keep}",
        lambda digest: max(100, math.floor(ways[way](leading(digest, bits)))) / 100,
    )


def crash(rng, one_in=101, bust=0):
    def outcome(digest):
        h = leading(digest, 52)
        busted = int.from_bytes(digest) % one_in == 0
        return bust if busted else (100 * 2**52 - h) // (2**52 - h) / 100

    return f"crash {one_in}", outcome


@dataclass
class Site:
    algorithm: str
    key: list[str]
    message: list[str]
    separator: str
    unhex: bool
    offset: int
    commit: tuple[str, bool]
    label: str
    outcome: Callable

    @staticmethod
    def composed(rng, game):
        fields = rng.sample(["server", "client", "nonce"], 3)
        split = rng.randrange(3)
        key, message = fields[:split], fields[split:]
        if rng.random() < 0.4:
            (key if "nonce" in key else message).append(rng.choice("01"))
        return Site(
            rng.choice(["sha256", "sha512", "sha1", "sha384", "md5"]),
            *(key, message, rng.choice(["", *":-_,.|"]), rng.random() < 0.3),
            rng.choice([0, 0, 1, -1]),
            (rng.choice(["sha256", "sha512", "sha1"]), rng.random() < 0.3),
            *game(rng),
        )

    def bets(self, rng, count):
        server, client = rng.randbytes(32).hex(), rng.randbytes(8).hex()
        algorithm, of_bytes = self.commit
        committed = bytes.fromhex(server) if of_bytes else server.encode()
        return [
            {
                "server_seed": server,
                "commitment": hashlib.new(algorithm, committed).hexdigest(),
                "client_seed": client,
                "nonce": nonce,
                "outcome": self.outcome(self.digest(server, client, nonce)),
            }
            for nonce in range(1, count + 1)
        ]

    def digest(self, server, client, nonce):
        values = {
            "server": bytes.fromhex(server) if self.unhex else server.encode(),
            "client": client.encode(),
            "nonce": b"%d" % (nonce + self.offset),
        }
        key, message = (
            self.separator.encode().join(values.get(name, name.encode()) for name in part)
            for part in (self.key, self.message)
        )
        if self.key:
            return hmac.digest(key, message, self.algorithm)
        return hashlib.new(self.algorithm, message).digest()


def site_and_rng(seed, game):
    rng = random.Random(seed)
    return Site.composed(rng, game), rng
