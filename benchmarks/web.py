"""The page's answers, from request to last byte, beside the command that does the same."""

import re
import subprocess
import time
from urllib.parse import urlencode
from urllib.request import Request, urlopen

from dice_histories import bets, history
from timing import hardware, pfschemes, print_table, run, scratch
from werkzeug.datastructures import FileStorage
from werkzeug.test import encode_multipart


def answer(request):
    start = time.perf_counter()
    with urlopen(request) as response:
        assert b"<strong>Verified" in response.read()
    return time.perf_counter() - start


def one_bet(url):
    bet = next(bets(1, 1))
    names = ("server_seed", "commitment", "client_seed", "nonce", "outcome")
    request = Request(f"{url}bet/stake/dice", urlencode({it: bet[it] for it in names}).encode())
    options = (f"--{name.replace('_', '-')}={bet[name]}" for name in ("scheme", *names))
    return "one bet", request, pfschemes("verify", *options)


def upload(url, size):
    path = history(size, 200, "csv")
    with path.open("rb") as file:
        boundary, body = encode_multipart({"histories": FileStorage(file, path.name)})
    kind = {"Content-Type": f"multipart/form-data; boundary={boundary}"}
    command = pfschemes("verify", path, "--report", scratch() / "audit.html")
    return f"the report on {size:,} rows", Request(f"{url}audit", body, kind), command


def rows(url):
    for name, request, command in one_bet(url), upload(url, 1_000), upload(url, 500_000):
        turns = [(answer(request), run(command).seconds) for _ in range(3)]
        yield name, *(f"{min(times):.3f} s" for times in zip(*turns, strict=True))


if __name__ == "__main__":
    print(f"{hardware()}\n")
    serve = pfschemes("serve", "--port", "0")
    with subprocess.Popen(serve, stdout=subprocess.PIPE, text=True) as server:
        try:
            url = re.search(r"http://\S+", server.stdout.readline())[0]
            print_table(["Job", "The page", "The command"], rows(url))
        finally:
            server.terminate()
