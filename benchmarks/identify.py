"""Times `pfschemes identify` on twenty bets, beside an auditor's brute-force script."""

import csv
import hashlib
import hmac
import random
from math import floor

from timing import HERE, hardware, pfschemes, print_table, python, scratch, side_by_side


def commonest(server, client, nonce):
    return hmac.digest(server.encode(), f"{client}:{nonce}".encode(), "sha256")


def usual(server, client, nonce):
    return hmac.digest(f"{client}_{nonce + 1}".encode(), bytes.fromhex(server), "sha512")


def unusual(server, client, nonce):
    return hashlib.sha384(f"{nonce - 1}|{server}|{client}".encode()).digest()


def unrelated(server, client, nonce):
    return hashlib.blake2b(f"{server}{nonce}".encode()).digest()


DIGESTS = {
    "HMAC-SHA256, the commonest layout": commonest,
    "HMAC-SHA512, server seed as message": usual,
    "SHA-384, an unusual layout": unusual,
    "none fits": unrelated,
}
GAMES = {
    "dice": lambda digest: int.from_bytes(digest[:5]) % 10001 / 100,
    "roulette": lambda digest: int.from_bytes(digest[:6]) % 37,
    "limbo": lambda digest: max(100, floor(97 / (1 - int.from_bytes(digest[:4]) / 2**32))) / 100,
}


def history(digest, game):
    rng = random.Random(f"{digest.__name__} {game}")
    server, client = rng.randbytes(32).hex(), rng.randbytes(8).hex()
    path = scratch() / "bets.csv"
    with path.open("w", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["server_seed", "client_seed", "nonce", "outcome"])
        for nonce in range(1, 21):
            writer.writerow([server, client, nonce, GAMES[game](digest(server, client, nonce))])
    return path


def rows():
    for game in GAMES:
        for label, digest in DIGESTS.items():
            path = history(digest, game)
            ours, theirs = side_by_side(
                pfschemes("identify", path),
                python(HERE / "baselines" / "brute_force.py", path, game),
                repeats=2,
                codes=(1 if digest is unrelated else 0,),
            )
            times = (f"{it.seconds:.2f} s" for it in (ours, theirs))
            yield game, label, *times, f"{theirs.seconds / ours.seconds:.1f}x"


if __name__ == "__main__":
    print(f"{hardware()}\n")
    print("The script is told the game, and skips the catalogue, rare digests and slips.\n")
    print_table(["Game", "Digest", "identify", "Brute force", "Speed-up"], rows())
