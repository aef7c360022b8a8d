"""Lua strategies against a plain `hmac.new` loop that only makes the rolls, as whole processes."""

from timing import HERE, hardware, pfschemes, print_table, python, run, scratch, side_by_side

BETS = 1_000_000
MARTINGALE = HERE.parent / "examples" / "strategies" / "martingale.lua"
PLAIN_LOOP = f"""
import hashlib, hmac
def rolls():
    for nonce in range({BETS}):
        digest = hmac.new(b"server", f"client:{{nonce}}:0".encode(), hashlib.sha512).digest()
        roll = int.from_bytes(digest[:4]) * 10001 // 2**32 / 100
rolls()
"""


def simulate(script, *options, bets=BETS):
    seeds = ("--server-seed", "server", "--client-seed", "client")
    return pfschemes(
        "simulate", script, *seeds, "--bets", bets, "--balance", 10**6, "--json", *options
    )


def strategy(name, body):
    path = scratch() / f"{name}.lua"
    path.write_text(f"chance = 49.5 nextbet = 0.00000001 function dobet() {body} end")
    return path


def rows():
    saved = scratch() / "run.json"
    # This also compiles the fast digest, if no earlier run has.
    run(simulate(MARTINGALE, "--out", saved))
    jobs = {
        "martingale": simulate(MARTINGALE),
        "martingale, throughput scheme": simulate(
            MARTINGALE, "--scheme", "dicesim/throughput-sha512"
        ),
        "martingale, replayed": pfschemes("replay", saved, "--json"),
        "martingale, with its history": simulate(MARTINGALE, "--history", scratch() / "bets.csv"),
        "martingale, 1,000 runs of 1,000": simulate(MARTINGALE, "--runs", 1000, bets=BETS // 1000),
        "a new chance on every bet": simulate(
            strategy("chance", "chance = math.random(100, 9800) / 100")
        ),
        "a new seed after five bets": simulate(
            strategy("seeds", "if nonce == 5 then resetseed() end")
        ),
    }
    plain, *results = side_by_side(python("-c", PLAIN_LOOP), *jobs.values())
    yield "`hmac.new` loop, rolls alone", f"{plain.seconds:.2f}", "1.0"
    for name, result in zip(jobs, results, strict=True):
        assert f'"bets": {BETS},' in result.output, f"{name} ended early"
        yield name, f"{result.seconds:.2f}", f"{plain.seconds / result.seconds:.1f}"


if __name__ == "__main__":
    print(f"{hardware()}\n")
    print_table([f"{BETS:,} bets", "seconds", "times as fast as the loop"], rows())
