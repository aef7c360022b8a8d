"""An auditor's brute-force search in plain Python: brute_force.py BETS.csv dice|roulette|limbo

It covers less than `identify`: the usual digests, one kind of game that it is told, no catalogue,
no mistyped bets. It hashes only the first bet until a formula fits, and stops at the first fit.
"""

import csv
import hashlib
import hmac
import sys
from itertools import permutations, product
from math import floor

WIDTHS = (32, 52, 20, 24, 16, 28, 36, 40, 48, 53, 56, 60, 64)
EDGES = (1, 2, 4, 3, 5, 0, 0.5, 1.5, 2.5, 0.1, 3.5, 4.5, 0.8, 1.9, 6, 7, 8, 10)


def scan(whole, size, bits, limit):
    for end in range(size - bits, -1, -bits):
        if (value := whole >> end & (1 << bits) - 1) < limit:
            return value
    return -1


def rolls(size, counts):
    """Functions from a digest, as one integer, to the roll in its smallest unit."""
    for n in counts:
        yield lambda d, n=n: d % n
        yield lambda d, n=n: scan(d, size, 20, 10**6) % n
        for bits in WIDTHS:
            shift, limit = size - bits, 2**bits // n * n
            yield lambda d, n=n, s=shift, b=bits: (d >> s) * n >> b
            yield lambda d, n=n, s=shift: (d >> s) % n
            yield lambda d, n=n, b=bits, limit=limit: scan(d, size, b, limit) % n
            yield lambda d, n=n, s=shift, k=(n - 1) / (2**bits - 1): round((d >> s) * k)


def multipliers(size):
    for bits, edge, cut in product((52, 32, 24, 48, 40, 28, 20, 16), EDGES, (floor, round)):
        shift, top, keep = size - bits, 2**bits, (100 - edge) * 2**bits
        yield lambda d, s=shift, t=top, k=keep, cut=cut: cut(k / (t - (d >> s)))
        yield lambda d, s=shift, k=keep, cut=cut: cut(k / ((d >> s) + 1))
        yield lambda d, s=shift, t=top, e=edge, c=cut: c(e + (100 - e) * t / (t - (d >> s)))


def layouts():
    for order, split in product(permutations("scn"), (1, 0, 2)):
        key, message = "".join(order[:split]), "".join(order[split:])
        yield key, message
        for cursor in "01":
            yield key, message + cursor
            if key:
                yield key + cursor, message


def digest(bet, algorithm, offset, unhex, separator, layout):
    fields = bet[offset, unhex]
    key, message = (separator.join([fields[name] for name in part]) for part in layout)
    if key:
        return int.from_bytes(hmac.digest(key, message, algorithm))
    return int.from_bytes(hashlib.new(algorithm, message).digest())


def spellings(row):
    server, client = row["server_seed"], row["client_seed"]
    return {
        (offset, unhex): {
            "s": bytes.fromhex(server) if "s" in unhex else server.encode(),
            "c": bytes.fromhex(client) if "c" in unhex else client.encode(),
            "n": b"%d" % (int(row["nonce"]) + offset),
            "0": b"0",
            "1": b"1",
        }
        for offset, unhex in product((0, 1, -1), ("", "s", "c", "sc"))
    }


def search(path, game):
    with open(path, newline="") as file:  # noqa: PTH123 - pathlib would slow its start
        rows = sorted(csv.DictReader(file), key=lambda row: -float(row["outcome"]))
    unit = 1 if game == "roulette" else 100
    bets = [(spellings(row), round(float(row["outcome"]) * unit)) for row in rows]
    first, wanted = bets[0]
    # Floors and instant busts are left for the auditor to work out.
    rest = [bet for bet in bets[1:] if game != "limbo" or bet[1] > 100]
    separators = [b":", b"-", b"", b"_", b",", b".", b"|"]
    for algorithm in ("sha256", "sha512", "sha1", "sha384", "md5"):
        size = 8 * hashlib.new(algorithm).digest_size
        counts = (37, 38) if game == "roulette" else (10000, 10001)
        formulas = list(multipliers(size) if game == "limbo" else rolls(size, counts))
        for recipe in product([algorithm], (0, 1, -1), ("", "s", "c", "sc"), separators, layouts()):
            whole = digest(first, *recipe)
            for formula in [it for it in formulas if it(whole) == wanted]:
                if all(formula(digest(bet, *recipe)) == claim for bet, claim in rest):
                    return recipe
    return None


if __name__ == "__main__":
    found = search(*sys.argv[1:])
    print(found)
    sys.exit(0 if found else 1)
