"""Scheme files written to exhaust time or memory. Most stay within each single limit."""

HEAD = """\
title: Hostile
commitment: {algorithm: sha256}
message: "{client_seed}:{nonce}:{cursor}"
digest: {algorithm: hmac-sha256, key: "{server_seed}"}
"""
VECTOR = "  - {server_seed: s, client_seed: c, nonce: 0, outcome: 1}\n"
_MANY = "for i in range(9999)"


def _file(outcome, *steps, more=""):
    named = "".join(f"  s{number}: {step!r}\n" for number, step in enumerate(steps))
    heading = "steps:" if steps else ""
    return f"{HEAD}{heading}\n{named}outcome: {outcome!r}\n{more}vectors:\n{VECTOR}"


def _repeated(work, *steps, more=""):
    """Does the same work until some limit stops it."""
    return _file(f"len([len([{work} {_MANY}]) for j in range(9999)])", *steps, more=more)


def _doubled(count, first="[bits(8), 1]"):
    return [first, *(f"[s{number}, s{number}]" for number in range(count))]


_LONG = f"constants: {{long: {list(range(20_000))}}}\n"
_TABLE = f"constants: {{table: { {str(key): key for key in range(20_000)} }}}\n"
_PAIRS = f"constants: {{pairs: {[[key, 1] for key in range(9_000)]}}}\n"
_WORDS = f"constants: {{words: {[f'w{key}' for key in range(20_000)]}, text: {'x' * 9_999}}}\n"
_ALIASES = "".join(f"  a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 9}]\n" for n in range(12))
_NAMES = "".join(f"  {'n' * 16}{number:03}: 1\n" for number in range(99))
_MISSPELT = "+".join(f"{'n' * 15}x{number:03}" for number in range(9))

FILES = {
    "attribute": _file("().__class__"),
    "tower of powers": _file("9**9**9**9"),
    "long range": _file("sum(range(10**12))"),
    "huge comb": _file("comb(10**300, 10**299)"),
    "huge read": _file("bits(10**12)"),
    "many places": _file("round(fraction(), 10**9)"),
    "nested loops": _file("[0 for a in range(9999) for b in range(9999) for c in []]"),
    "endless rejection": _file("bits(8, below=0)"),
    "hopeless rejection": _file("bits(4096, below=1)"),
    "hopeless rejection by row": _file("bits(64, below=bits(8))"),
    "long rejection": _file("bits(4096, below=2**4085)"),
    "long rejections": _file("[bits(8, below=1) for i in range(1000)]"),
    "long rejections by row": _file("[bits(8, below=s0) for i in range(50)]", "bits(1) + 1"),
    "many rejections": _repeated("bits(8, below=170)"),
    "many digests": _repeated("bits(4096)"),
    "a digest for each choice": _repeated("randint(2)", more="cursor: {per: choice}\n"),
    "many far reads": _repeated("bits(63, at=s0)", "bits(12)"),
    "wide products": _repeated("s0 * s0", "bits(2040)"),
    "wide quotients": _repeated("s0 // s1", "bits(4090)", "bits(2040)"),
    "wide negations": _repeated("-s0", "bits(4090)"),
    "wide to doubles": _repeated("float(s0)", "bits(4090)"),
    "wide powers": _repeated("s0 ** 500", "bits(8)"),
    "wide combs": _repeated("comb(s0 + 2500, 1200)", "bits(8)"),
    "shared combs": _repeated("comb(2700, 1350)"),
    "wide sorts": _repeated("sorted([s0 for k in range(500)])", "bits(4090)"),
    "wide floors": _repeated("floor(s0)", "fraction() * 1e300"),
    "wide output": _file(f"[s0 {_MANY}]", "2**4090"),
    "slow rounding": _repeated("round(s0, 100)", "fraction() * 1e-300"),
    "significant digits": _repeated("round(s0, digits=50)", "bits(200)"),
    "doubling steps": _file("s60", *_doubled(60)),
    "doubling steps never used": _file("1", *_doubled(60)),
    "doubling steps compared": _file("s18 == s18", *_doubled(18)),
    "doubling loops": _file(
        "[[x, x] for x in " * 25 + "[1]" + "]" * 25 + "[0] in t", more="constants: {t: {a: 1}}\n"
    ),
    "deepening steps": _file("s150", "1", *(f"[s{number}]" for number in range(150))),
    "long outcome": _file("range(10000)"),
    "in a long list": _repeated("s0 in long", "bits(8)", more=_LONG),
    "wide in a long list": _repeated("s0 in long", "bits(4000)", more=_LONG),
    "index a long list": _repeated("long[s0]", "bits(8)", more=_LONG),
    "shuffle a long list": _repeated('shuffle(long, 1, start="front")', more=_LONG),
    "draw a long list": _repeated("draw(long, 1500)", more=_LONG),
    "look in a long table": _repeated("table[s0]", "bits(8)", more=_TABLE),
    "miss in a long table": _repeated('table["none"]', more=_TABLE),
    "wide key in a table": _repeated("s0 in table", "bits(4000)", more=_TABLE),
    "long bands": _repeated("band(pairs, s0)", "fraction()", more=_PAIRS),
    "long weights": _repeated("weighted(pairs)", more=_PAIRS),
    "pick rows": _repeated("pick(pairs)", more=_PAIRS),
    "compare words": _repeated('s0 == "w"', "pick(words)", more=_WORDS),
    "sort words": _repeated("sorted([s0, s0])", "pick(words)", more=_WORDS),
    "join numbers": _repeated("join([s0, s0])", "bits(60)"),
    "join text": _repeated("join([text, s0])", "bits(1)", more=_WORDS),
    "text output": _file(f"[text {_MANY}]", more=_WORDS),
    "dear requirements": _file("1", more="requires:\n" + f"  - sum([1 {_MANY}])\n" * 999),
    "dear fractions": _file("1", more=f"requires: ['[2**2000 / 3**1200 * 0.7 {_MANY}]']\n"),
    "long message": _file("bits(8)", more=_WORDS).replace("{cursor}", "{text}" * 150),
    "long messages for many digests": _file(
        "bits(8, at=s0 + 524000)", "bits(8)", more=_WORDS
    ).replace("{cursor}", "{cursor}" + "{text}" * 6),
    "alias bomb": f"{HEAD}constants:\n  a0: &a0 [x]\n{_ALIASES}outcome: a12\n",
    "deep lists": f"{HEAD}constants: {{a: {'[' * 200_000}{']' * 200_000}}}\n",
    "deep blocks": f"{HEAD}sources:\n{'- ' * 200_000}x\n",
    "deep formula": _file("-" * 3_000 + "1"),
    "huge file": HEAD + "# padding\n" * 200_000,
    "huge key": f"{HEAD}? {'k' * 500_000}\n: {list(range(7_000))}\n",
    "many values": f"{HEAD}sources: [{'1,' * 400_000}]\n",
    "many vectors": _file("1") + VECTOR * 10_000,
    "many bad vectors": _file("1") + "  - {}\n" * 7_000,
    "many unknown keys": HEAD + "".join(f"outcom{number}: 1\n" for number in range(7_000)),
    "many steps": _file("1", *["1"] * 7_000),
    "many long formulas": _file("1", *[f"[{'abs(1),' * 560}]"] * 190),
    "many near misses": _file("1", *[_MISSPELT] * 99, more=f"constants:\n{_NAMES}"),
    "many near fields": _file("1", more=f"constants:\n{_NAMES}").replace(
        "{cursor}", "".join(f"{{{name}}}" for name in _MISSPELT.split("+")) * 2
    ),
    "extends itself": "extends: hostile.yaml\n",
}
