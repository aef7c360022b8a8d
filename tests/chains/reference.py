"""Each chain game in plain Python, written from its published description and not from its YAML."""

import hashlib
import hmac
import math
from decimal import ROUND_HALF_UP, Context, Decimal

E = 2.0**52
BLOCK_339300 = "000000000000000007a9a31ff7f07463d91af6b5454241d5faf282e5e0fe1b3a"
ROOBET_SALT = "0000000000000000000fa3b65e43e4240d71762a5bf397d5304b2596d116859c"
STAKE_SALT = "0000000000000000001b34dc6a1e86083f95500b096231436e9b25cbdd0075c4"


def previous(text):
    return hashlib.sha256(text.encode()).hexdigest()


def previous_of_bytes(text):
    return hashlib.sha256(bytes.fromhex(text)).hexdigest()


def chain_from(latest, links, step=previous):
    """A chain's hashes by their steps to its end, so that the first is the anchor."""
    hashes = [latest]
    for _ in range(links):
        hashes.append(step(hashes[-1]))
    return hashes[::-1]


def stray(label):
    return previous(f"stray {label}")


def keyed_by_hash(game, salt):
    return hmac.new(game.encode(), salt.encode(), "sha256").hexdigest()


def keyed_by_salt(game, salt):
    return hmac.new(salt.encode(), bytes.fromhex(game), "sha256").hexdigest()


def first_design(salt, modulus, bust):
    def outcome(game):
        digest = keyed_by_hash(game, salt)
        h = float(int(digest[:13], 16))
        return bust if int(digest, 16) % modulus == 0 else math.floor((100 * E - h) / (E - h)) / 100

    return outcome


def multiplier(digest, *, rounded=False, edge=1):
    x = int(digest[:13], 16) / E
    if rounded:
        x = float(Context(9, ROUND_HALF_UP).plus(Decimal(x)))
    return None if x == 1 else max(100, math.floor((100 - edge) / (1 - x))) / 100


def second_design(salt, **options):
    return lambda game: multiplier(keyed_by_salt(game, salt), **options)


def gamdom(game):
    digest = keyed_by_hash(game, BLOCK_339300)
    h = float(int(digest[:13], 16))
    return 1 if int(digest, 16) % 100 == 0 else math.floor((E - h / 50) / (E - h) * 100) / 100


def stake(share):
    def outcome(game):
        word = int(keyed_by_hash(game, STAKE_SALT)[:8], 16)
        return max(1, math.floor(2**32 / (word + 1) * share * 100) / 100)

    return outcome


def zoo(game):
    animals = ["lion", "cheetah", *["elephant"] * 2, *["crocodile"] * 2, *["rhino"] * 4]
    digest = keyed_by_hash(game, STAKE_SALT)
    return [(animals + ["penguin"] * 10)[int(digest[at : at + 8], 16) % 20] for at in (0, 8, 16)]


def old_double(game):
    salt = "0000000000000000002aeb06364afc13b3c4d52767e8c91db8cdb39d8f71e8dd"
    return int(float(int(keyed_by_hash(game, salt), 16))) % 15


def double(game):
    salt = "0000000000000000000292453e3be843129d4a0fb13f6249935524225b545c7b"
    return int(keyed_by_hash(game, salt), 16) * 15 >> 256


BCGAME_SALT = "0000000000000000000301e2801a9a9598bfb114e574a91a887f2132f33047e6"

# A scheme that takes a salt is given STAKE_SALT.
OUTCOMES = {
    "bustabit/crash-v1": first_design(BLOCK_339300, 101, 0),
    "bustabit/crash-v2": second_design(
        "0000000000000000004d6ec16dafe9d8370958664c1dc422f452892264c59526"
    ),
    "bustabit/crash": second_design(
        "00000000000000000001e08b7fd44f95e3e950ac65650a8031a6d5e1750e34be"
    ),
    "stake/crash": stake(0.99),
    "stake/slide": stake(0.98),
    "stake/zoo": zoo,
    "bcgame/crash-v1": lambda game: multiplier(game, rounded=True),
    "bcgame/crash-v2": second_design(
        "0000000000000000000e3a66df611d6935b30632f352e4934c21059696117f28", rounded=True
    ),
    "bcgame/crash-v3": second_design(
        "000000000000000000030587dd9ded1fcc5d603652da58deb670319bd2e09445", rounded=True
    ),
    "bcgame/crash": second_design(BCGAME_SALT, rounded=True),
    "nanogames/crash": second_design(
        "0000000000000000000fd438478cd50a858def3b606d43dfe12a22144f3a5f1b"
    ),
    "blaze/crash": first_design(
        "0000000000000000000415ebb64b0d51ccee0bb55826e43846e5bea777d91966", 15, 1
    ),
    "blaze/double-v1": old_double,
    "blaze/double": double,
    "ethercrash/crash": first_design(
        "0xd8b8a187d5865a733680b4bf4d612afec9c6829285d77f438cd70695fb946801", 101, 0
    ),
    "gamdom/crash": gamdom,
    "roobet/crash-v1": first_design(ROOBET_SALT, 33, 1),
    "roobet/crash": first_design(STAKE_SALT, 25, 1),
}
