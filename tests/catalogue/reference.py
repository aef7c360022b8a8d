"""Every scheme that is not a hash chain, in plain Python, from the sites' published rules.

It shares no code with pfschemes. Each function takes a `Bet` and the scheme's parameters, and gives
None where the rules give no result. Only Stake's payout tables come from the scheme files.
"""

import hashlib
import hmac
import math
import struct
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Decimal
from itertools import accumulate, count, islice


class ExhaustedError(Exception):
    """Every value of a digest was rejected."""


@dataclass
class Bet:
    server: str
    client: str
    nonce: int
    tables: Mapping
    # Applied to every digest, so that a test can force the branches that no seed reaches.
    skew: Callable[[bytes], bytes]

    def mac(self, name, key, message):
        key = key if isinstance(key, bytes) else key.encode()
        return self.skew(hmac.new(key, message.encode(), name).digest())

    def sha(self, name, text):
        return self.skew(hashlib.new(name, text.encode()).digest())

    def block(self, cursor, name="sha256", key=None):
        return self.mac(name, key or self.server, f"{self.client}:{self.nonce}:{cursor}")

    def plain(self, name="sha256", key=None, joint=":"):
        return self.mac(name, key or self.server, f"{self.client}{joint}{self.nonce}")

    def stream(self):
        return (word for cursor in count() for word in words(self.block(cursor)))

    def floats(self):
        return (word / 2**32 for word in self.stream())

    @property
    def raw(self):
        return bytes.fromhex(self.server)


def words(digest):
    return struct.unpack(f">{len(digest) // 4}I", digest)


def lead(digest, digits):
    return int(digest.hex()[:digits], 16)


def cents(x):
    return math.floor(x * 100) / 100


def first_under(values, limit):
    for value in values:
        if value < limit:
            return value
    raise ExhaustedError


def scan5(digest, exhausted=None):
    text = digest.hex()
    groups = [int(text[at : at + 5], 16) for at in range(0, len(text) - 4, 5)]
    last = {None: [], "tail": [int(text[-3:], 16)], "fixed": [9999]}[exhausted]
    return first_under(groups + last, 10**6)


def picks(floats, items, k):
    return [items[int(next(floats) * len(items))] for _ in range(k)]


def draws(floats, items, k):
    pool = list(items)
    return [pool.pop(int(next(floats) * len(pool))) for _ in range(k)]


def swapped(items, swaps):
    items = list(items)
    for i, j in swaps:
        items[i], items[j] = items[j], items[i]
    return items


RANKS = ["2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K"]
BY_RANK = [rank + suit for rank in [*RANKS, "A"] for suit in "DHSC"]


def by_suit(suits):
    return [rank + suit for suit in suits for rank in ["A", *RANKS]]


def throughput(name):
    def rolls(b, rolls, first_cursor):
        found = (word for at in count(first_cursor) for word in words(b.block(at, name)[:32]))
        return [int(word / 2**32 * 10001) / 100 for word in islice(found, rolls)]

    return rolls


def primedice(b):
    return scan5(b.plain("sha512", joint="-"), "fixed") % 10000 / 100


def dice_21bit(b):
    text = "".join(f"{byte:08b}" for byte in b.plain("sha512", joint="-"))
    return first_under((int(text[21 * i : 21 * i + 21], 2) for i in range(24)), 10**6) % 10000 / 100


def dice999(b):
    data = hashlib.sha512(b.raw + struct.pack(">ii", int(b.client), b.nonce)).digest()
    while True:
        data = hashlib.sha512(data).digest()
        for at in range(0, 63, 3):
            if (value := int.from_bytes(b.skew(data)[at : at + 3])) < 16_000_000:
                return value % 10**6


def bustadice(b):
    audit, game = b.server.split("_")
    wager = hmac.new(audit.encode(), str(b.nonce).encode(), "sha256").hexdigest()
    x = lead(b.mac("sha256", f"{game}|{b.client}|{b.nonce}", wager), 13) / 2**52
    return min(max(math.floor(99 / (1 - x)), 100), 100_000_000) / 100


def rogervila(b, algorithm):
    digest = hmac.new(b.server.encode(), b.client.encode(), algorithm).digest()
    text, r = (b.skew(digest) if algorithm == "sha512" else digest).hex(), 0
    for i in range(0, len(text), 4):
        p = min(int(text[i:][: i + 4], 16), 2**63 - 1)
        s = 65536 * r + p
        if s >= 2**63:
            (s,) = struct.unpack("q", struct.pack("Q", int(65536.0 * r + p)))
        r = abs(s) % 101 * (-1 if s < 0 else 1)
    h = int(text[:13], 16)
    return math.floor((100.0 * 2**52 - h) / (2**52 - h)) if r else 0


def wolfbet_limbo(b):
    x = lead(b.mac("sha256", f"{b.client}_{b.nonce}_0", b.server), 8) / 2**32
    return max(1, cents(min(1e8 / max(x * 1e8, 0.01) * 0.99, 9_900_000)))


def aviator(b, player_seeds, return_percent):
    h = lead(b.sha("sha512", b.server + "".join(player_seeds)), 13)
    return max(100, return_percent * 2**52 // (2**52 - h)) / 100


def towers(b, game_seed, difficulty):
    layouts = {"easy": "100 010 001", "medium": "10 01", "hard": "110 101 011"}[difficulty].split()
    digests = (b.mac("sha256", b.server, f"{b.client}:{game_seed}:{row}") for row in range(10))
    return [layouts[lead(digest, 13) * len(layouts) >> 52] for digest in digests]


def skinclub(b):
    return lead(b.mac("sha512", f"{b.client}-{b.nonce}", b.server), 15) % 100000 + 1


def padded(b, text):
    return f"{b.nonce}:{text}:{b.nonce}"


def bitsler(b):
    return b.plain("sha512", joint=",")


def run_together(b):
    return b.sha("sha512", f"{b.server}{b.client}{b.nonce}")


OTHERS = {
    "dicesim/dice-sha512": lambda b: throughput("sha512")(b, 1, 0)[0],
    "dicesim/dice-sha256": lambda b: throughput("sha256")(b, 1, 0)[0],
    "dicesim/throughput-sha512": throughput("sha512"),
    "dicesim/throughput-sha256": throughput("sha256"),
    "primedice/dice-legacy": primedice,
    "primedice/dice": primedice,
    "bustabit/dice": primedice,
    "bustabit/dice-21bit": dice_21bit,
    "just-dice/dice": lambda b: scan5(b.plain("sha512"), "tail") / 10000,
    "bitsler/dice": lambda b: scan5(bitsler(b)) % 10000 / 100,
    "bitsler/twist": lambda b: scan5(bitsler(b)) % 100,
    "bitsler/limbo": lambda b: min(
        max(math.floor(98 / (1 - lead(bitsler(b), 13) / 2**52)) / 100, 1), 1_000_000
    ),
    "wolfbet/dice": lambda b: (
        scan5(b.mac("sha256", f"{b.client}_{b.nonce}", b.server), "fixed") % 10000 / 100
    ),
    "wolfbet/limbo": wolfbet_limbo,
    "duckdice/dice": lambda b: scan5(run_together(b), "tail") % 10000,
    "windice/dice": lambda b: scan5(run_together(b)) % 10000 / 100,
    "bitvest/dice": lambda b: scan5(b.mac("sha512", f"{b.client}|{b.nonce}", b.server)) / 10000,
    "cryptogames/dice": lambda b: scan5(b.sha("sha512", b.server + b.client)) % 100000 / 1000,
    "freebitcoin/roll": lambda b: round(
        lead(b.mac("sha512", padded(b, b.client), padded(b, b.server)), 8) / 429496.7295
    ),
    "satoshidice/dice-2012": lambda b: lead(b.mac("sha512", b.server, b.client), 4),
    "skinclub/case": skinclub,
    "skinclub/battle": skinclub,
    "yolodice/dice": lambda b: scan5(b.plain("sha512", b.raw, "."), "tail"),
    "betking/dice": lambda b: (
        scan5(b.mac("sha512", padded(b, b.server), padded(b, b.client))) / 10000
    ),
    "999dice/dice": dice999,
    "bustadice/dice": bustadice,
    "rogervila/crash": rogervila,
    "spribe/aviator": aviator,
    "csgoempire/roulette": lambda b: (
        lead(b.sha("sha256", f"{b.server}-{b.client}-{b.nonce}"), 8) % 15
    ),
    "500casino/towers": towers,
}

HAZARDS = {"easy": 1, "medium": 3, "hard": 5, "expert": 10, "daredevil": 10}


def stake_dice(b):
    return int(next(b.floats()) * 10001) / 100


def stake_limbo(steps):
    return lambda b: max(1, cents(steps / (int(next(b.floats()) * steps) + 1) * 0.99))


def stake_cards(b, cards):
    return picks(b.floats(), BY_RANK, cards)


def band(rows, f):
    return next(row[1] for row in rows if f >= row[0])


def bands(b, table, k):
    return [band(table, f) for f in islice(b.floats(), k)]


def levels(b, how_many, tiles, k):
    floats = b.floats()
    return [tile for _ in range(how_many) for tile in draws(floats, range(tiles), k)]


def dragon_tower(b, difficulty):
    shapes = {"easy": (4, 3), "medium": (3, 2), "hard": (2, 1), "expert": (3, 1), "master": (4, 1)}
    return levels(b, 9, *shapes[difficulty])


def best_reachable(tiles):
    return lambda b, difficulty: b.tables["multipliers"][difficulty][
        min(draws(b.floats(), range(tiles), HAZARDS[difficulty]))
    ]


def snakes(b):
    dice = picks(b.floats(), range(1, 7), 10)
    return [first + second for first, second in zip(dice[::2], dice[1::2], strict=True)]


def tarot(b, difficulty):
    tables, floats = b.tables["multipliers"][difficulty], b.floats()
    return [band(tables[kind], next(floats)) for kind in ("minor", "major", "minor")]


def darts(b, difficulty):
    board, (angle, distance) = b.tables["boards"][difficulty], islice(b.floats(), 2)
    radius = math.sqrt(distance) * 500
    for limit, zone in zip(board["radii"], ("bull", "dark", "light"), strict=False):
        if radius <= limit:
            return board[zone]
    return board["wedges"][int(angle * 18)] if radius < board["radii"][3] else board["dark"]


def reels(b, spin):
    floats = islice(b.floats(), 5 * spin, None)
    return [int(next(floats) * size) for size in (30, 30, 30, 30, 41)]


def blue_samurai(b):
    symbols = []
    for kind, f in zip(["outer"] * 3 + ["inner"] * 12 + ["outer"] * 3, b.floats(), strict=False):
        names, weights = zip(*b.tables["symbols"][kind], strict=True)
        symbols.append(names[sum(total <= f * 1000 for total in accumulate(weights))])
    return symbols


def gems(sixth, k):
    return lambda b: picks(
        b.floats(), ["green", "purple", "yellow", "red", "cyan", sixth, "blue"], k
    )


STAKE = {
    "dice": stake_dice,
    "primedice": stake_dice,
    "limbo": stake_limbo(2**24),
    "limbo-v1": stake_limbo(10**8),
    "roulette": lambda b: int(next(b.floats()) * 37),
    "wheel-segment": lambda b, segments: int(next(b.floats()) * segments),
    "wheel": lambda b, segments, risk: picks(
        b.floats(), b.tables["multipliers"][risk][str(segments)], 1
    )[0],
    "plinko-path": lambda b, rows: picks(b.floats(), "LR", rows),
    "plinko": lambda b, rows, risk: b.tables["multipliers"][risk][str(rows)][
        picks(b.floats(), "LR", rows).count("R")
    ],
    "mines": lambda b, mines: sorted(draws(b.floats(), range(25), mines)),
    "keno": lambda b: sorted(draws(b.floats(), range(1, 41), 10)),
    "diamonds": gems("pink", 5),
    "diamond-poker": gems("orange", 10),
    "hilo": stake_cards,
    "blackjack": stake_cards,
    "baccarat": stake_cards,
    "video-poker": lambda b: draws(b.floats(), BY_RANK, 10),
    "dragon-tower": dragon_tower,
    "moles": lambda b, moles: levels(b, 9 - (moles == 1), 7, moles),
    "flip": lambda b, rounds: ["heads" if f > 0.5 else "tails" for f in islice(b.floats(), rounds)],
    "rock-paper-scissors": lambda b, rounds: picks(
        b.floats(), ["rock", "paper", "scissors"], rounds
    ),
    "pump": best_reachable(25),
    "chicken": best_reachable(20),
    "snakes": snakes,
    "cases": lambda b, difficulty: bands(b, b.tables["multipliers"][difficulty], 1)[0],
    "bars": lambda b, difficulty, tiles: [
        cents(value / tiles) for value in bands(b, b.tables["multipliers"][difficulty], 30)
    ],
    "tarot": tarot,
    "packs": lambda b: sorted(bands(b, b.tables["ids"], 5)),
    "drill": lambda b: [cents(min(2e6, max(1, 0.98 / (1 - f)))) for f in islice(b.floats(), 3)],
    "darts": darts,
    "scarab-spin": reels,
    "tome-of-life": reels,
    "blue-samurai": blue_samurai,
}


def duel_below(digest, r):
    return first_under(words(digest), (2**32 - 1) // r * r) % r


def duel_shuffle(b, items):
    places = enumerate(range(len(items) - 1, 0, -1))
    return swapped(items, ((i, duel_below(b.block(t, key=b.raw), i + 1)) for t, i in places))


def beacon(b, signature):
    text = bytes.fromhex(signature).removeprefix(b"\xef\xbb\xbf").decode(errors="replace")
    return words(b.mac("sha256", b.raw, text + ":0"))[0]


DUEL = {
    "dice": lambda b: duel_below(b.plain(key=b.raw), 10001) / 100,
    "limbo": lambda b: 2**32 * 10**6 // (words(b.plain(key=b.raw))[0] + 1) / 10**6,
    "plinko": lambda b, rows: sum(words(b.block(k, key=b.raw))[0] % 2 for k in range(rows)),
    "mines": lambda b, mines: sorted(duel_shuffle(b, range(25))[:mines]),
    "keno": lambda b: sorted(duel_shuffle(b, range(1, 41))[:10]),
    "beef": lambda b, difficulty: sorted(duel_shuffle(b, range(20))[: HAZARDS[difficulty]]),
    "video-poker": lambda b, cards: duel_shuffle(b, BY_RANK)[:cards],
    "blackjack": lambda b, cards: [
        BY_RANK[duel_below(b.block(k, key=b.raw), 52)] for k in range(cards)
    ],
    "crash": lambda b, drand_signature: (
        max(100, 999 * 2**32 // (10 * (beacon(b, drand_signature) + 1))) / 100
    ),
    "castle-roulette": lambda b, drand_signature: beacon(b, drand_signature) % 48,
}


def below(values, r):
    return first_under(values, 2**32 - 2**32 % r) % r


def liqd(b, cursor, r):
    return below(words(b.block(cursor, key=b.raw)), r)


LIQD = {
    "dice": lambda b: liqd(b, 0, 10000) / 100,
    "limbo": lambda b: max(100, 99 * 10**8 // (liqd(b, 0, 10**8) + 1)) / 100,
    "plinko": lambda b, rows: sum(liqd(b, k, 2) for k in range(1, rows + 1)),
    "mines": lambda b, mines: swapped(
        range(1, 26), ((i, i + liqd(b, i, 25 - i)) for i in range(mines))
    )[:mines],
    "blackjack": lambda b, cards: swapped(
        by_suit("CHSD") * 8, ((i, liqd(b, i, i + 1)) for i in range(415, 0, -1))
    )[:cards],
}


def housebets_limbo(b):
    f = next(b.floats())
    return min(max(cents(1e8 / (f * 1e8) * 0.99), 1), 10**6) if f else 10**6


def housebets_hilo(b, cards):
    stream = b.stream()
    return [by_suit("SHDC")[below(stream, 52)] for _ in range(cards)]


def housebets_baccarat(b):
    stream = b.stream()
    return swapped(by_suit("SHDC") * 8, ((k, k + below(stream, 416 - k)) for k in range(6)))[:6]


HOUSEBETS = {
    "limbo": housebets_limbo,
    "coinflip": lambda b, flips: "".join("HT"[word >> 31] for word in islice(b.stream(), flips)),
    "mines": lambda b, tiles, mines: draws(b.floats(), range(tiles), mines),
    "keno": lambda b: draws(b.floats(), range(40), 10),
    "road": lambda b, difficulty: draws(b.floats(), range(25), HAZARDS[difficulty]),
    "hilo": housebets_hilo,
    "baccarat": housebets_baccarat,
}

BC_TILES = "7 2 19 25 1 13 5 24 14 6 15 9 22 16 3 17 18 20 8 21 4 12 10 23 11"
BC_BALLS = [ball for k in range(10) for ball in (1 + k, 30 - k, 11 + k, 40 - k)]
BC_DECK = """AS 4H 7C 10D 2S KC 5H 8C JD 3S 6H QD 9C AH 4C 7D 10S 2H KD 5C 8D JS 3H 6C QS 9D
AC 4D 7S 10H 2C KS 5D 8S JH 3C 6D QH 9S AD 4S 7H 10C 2D KH 5S 8H JC 3D 6S QC 9H""".split()  # noqa: SIM905


def window(digest, r):
    at = lead(digest, 15) % 47
    return math.floor((int(digest.hex()[at : at + 14], 16) >> 3) / 2**53 * r)


def front(digest, r):
    return lead(digest, 8) * r >> 32


def rehash(text, name="sha256"):
    return hashlib.new(name, text.encode()).hexdigest()


def keyed(items, text):
    return [(text[i:] + text[:i], item) for i, item in enumerate(items)]


def rotsort(pairs):
    return [item for _, item in sorted(pairs, key=lambda pair: pair[0])]


def sorted_twice(b, items):
    first = rehash(b.plain().hex())
    return rotsort(keyed(rotsort(keyed(items, first)), rehash(first)))


def bc_baccarat(b, cards):
    first = rehash(b.plain().hex())
    return rotsort(keyed(BC_DECK, first) + keyed(BC_DECK, rehash(first)))[:cards]


def classic_dice_v1(b):
    f = Decimal(lead(b.plain(), 8) / 2**32).quantize(Decimal("1e-9"), ROUND_HALF_UP)
    return math.floor(float(f) * 100.01 * 100) / 100


def bc_flips(choose):
    return lambda b, flips: [choose(b.block(k + 1), 2) for k in range(flips)]


def bc_cards(choose):
    return lambda b, cards: [BC_DECK[choose(b.block(k), 52)] for k in range(cards)]


BCGAME = {
    "classic-dice": lambda b: window(b.plain(), 10001) / 100,
    "classic-dice-v1": classic_dice_v1,
    "hash-dice": lambda b: scan5(b.plain("sha512"), "tail") % 10**5,
    "limbo": lambda b, house_edge_percent: (
        max(100, int((100 - house_edge_percent) / (1 - lead(b.plain(), 13) / 2**52))) / 100
    ),
    "plinko": lambda b, rows: "".join("LR"[n > 2**31] for n in words(b.plain("sha512"))[:rows]),
    "coinflip": bc_flips(window),
    "coinflip-v1": bc_flips(front),
    "hilo": bc_cards(window),
    "hilo-v1": bc_cards(front),
    "mines": lambda b, mines: sorted_twice(b, list(map(int, BC_TILES.split())))[:mines],
    "keno": lambda b: sorted_twice(b, BC_BALLS)[:10],
    "video-poker": lambda b, cards: rotsort(keyed(BC_DECK, rehash(b.plain().hex(), "sha512")))[
        :cards
    ],
    "baccarat": bc_baccarat,
}

_SITES = {"stake": STAKE, "duel": DUEL, "liqd": LIQD, "housebets": HOUSEBETS, "bcgame": BCGAME}
REFERENCES = OTHERS | {
    f"{site}/{game}": rule for site, games in _SITES.items() for game, rule in games.items()
}


def outcome(scheme_id, bet, params):
    try:
        return REFERENCES[scheme_id](bet, **params)
    except ExhaustedError:
        return None


def commitment(scheme_id, seed):
    site = scheme_id.partition("/")[0]
    if site == "bustadice":
        audit, game = seed.split("_")
        return hmac.new(game.encode(), rehash(audit).encode(), "sha256").hexdigest()
    if site == "skinclub":
        return hmac.new(b"salt", seed.encode(), "sha256").hexdigest()
    data = bytes.fromhex(seed) if site in ("duel", "999dice") else seed.encode()
    return hashlib.sha256(data).hexdigest()
