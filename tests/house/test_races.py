"""No nonce is used twice or skipped, and no answered bet is lost."""

import json
import random
import subprocess
import sys
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor

from histories import dice
from pfschemes import House

SCHEME = "dicesim/dice-sha512"
# Bets until it is killed. Every worker tries the same ids, so they race on retries too.
WORKER = f"""
import itertools, json, random, sys
from pfschemes import House

house = House(sys.argv[1], "{SCHEME}")
house.open()
chance = random.Random(sys.argv[2])
for number in itertools.count():
    bet_id = str(number) if chance.random() < 0.5 else None
    print(json.dumps(house.bet("ab"[number % 2], bet_id=bet_id).as_dict()), flush=True)
    if chance.random() < 0.01:
        house.rotate()
"""


def stored_bets(path):
    """The bets by seeds and nonce, once each pair's nonces and results are shown to be right."""
    with House(path) as house:
        house.rotate()
        records = list(house.export())
    nonces = defaultdict(list)
    for bet in records:
        nonces[bet["commitment"], bet["client_seed"]].append(bet["nonce"])
        assert bet["outcome"] == dice(bet["server_seed"], bet["client_seed"], bet["nonce"])
    assert all(sorted(used) == list(range(len(used))) for used in nonces.values())
    ids = [bet["bet_id"] for bet in records if "bet_id" in bet]
    assert len(ids) == len(set(ids))
    return {(bet["commitment"], bet["client_seed"], bet["nonce"]): bet for bet in records}


def test_threads_share_a_house(tmp_path):
    with House(tmp_path / "house.db", SCHEME) as house, ThreadPoolExecutor(8) as pool:
        house.open()

        def play(number):
            if number % 150 == 0:
                house.rotate()
            return house.bet("lucky", bet_id=str(number // 2))

        bets = list(pool.map(play, range(600)))
    assert bets[::2] == bets[1::2]
    assert len(stored_bets(tmp_path / "house.db")) == 300


def test_racing_processes_are_killed_at_random(tmp_path):
    path = tmp_path / "house.db"

    def live_and_die(number):
        command = [sys.executable, "-c", WORKER, path, str(number)]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as worker:
            first = worker.stdout.readline()
            time.sleep(random.Random(number).uniform(0, 0.15))
            assert worker.poll() is None
            worker.kill()
            lines = [first, *worker.stdout]
        return [json.loads(line) for line in lines if line.endswith("\n")]

    # The first four race to make the database, too.
    with ThreadPoolExecutor(4) as pool:
        answered = [bet for bets in pool.map(live_and_die, range(20)) for bet in bets]
    stored = stored_bets(path)
    assert len(answered) >= 20
    for bet in answered:
        assert bet.items() <= stored[bet["commitment"], bet["client_seed"], bet["nonce"]].items()
