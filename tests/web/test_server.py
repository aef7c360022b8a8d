"""The real server, over its socket."""

import http.client
import socket
import sys
from urllib.parse import urlencode, urlsplit

import pytest
from werkzeug.datastructures import FileStorage
from werkzeug.test import encode_multipart

from pfschemes_web.server import listen
from support import ROOT

FORM = {"Content-Type": "application/x-www-form-urlencoded"}


def ask(served, method, path, body=None, headers=None):
    connection = http.client.HTTPConnection(urlsplit(served.url).netloc)
    connection.request(method, path, body, headers or {})
    with connection.getresponse() as response:
        answer = response.status, response.read().decode()
    connection.close()
    return answer


def test_it_listens_on_the_loopback_alone():
    server = listen(0, megabytes=2, steps=6000)
    assert server.socket.getsockname()[0] == "127.0.0.1"
    server.close()


def test_it_answers_to_its_own_names_and_port(served):
    port = urlsplit(served.url).port
    hosts = [f"127.0.0.1:{port}", f"LOCALHOST:{port}", "localhost", f"casino.example:{port}"]
    statuses = [ask(served, "GET", "/", headers={"Host": host})[0] for host in hosts]
    assert statuses == [200, 200, 403, 403]


def test_nothing_is_logged_or_written(served, dice_bet, tmp_path):
    untouched = served.temporary_folder.stat().st_mtime_ns
    assert "Verified" in ask(served, "POST", "/bet/stake/dice", urlencode(dice_bet()), FORM)[1]
    large = tmp_path / "large.csv"
    header, rows = (ROOT / "examples" / "history.csv").read_text().split("\n", 1)
    large.write_text(f"{header}\n{rows * 200}")
    assert large.stat().st_size > 2**20
    with large.open("rb") as file:
        boundary, body = encode_multipart({"histories": FileStorage(file, "large.csv")})
    kind = {"Content-Type": f"multipart/form-data; boundary={boundary}"}
    assert "50 of 50" in ask(served, "POST", "/audit", body, kind)[1]
    # Python tries out the folder before its first temporary file, so even a nameless one shows.
    assert served.temporary_folder.stat().st_mtime_ns == untouched
    assert served.log.read_text() == ""


def test_a_large_body_is_refused_before_it_is_read(served):
    assert ask(served, "POST", "/audit", headers={"Content-Length": "5000001"})[0] == 413


def test_a_port_in_use_is_named(cli):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = cli("serve", "--port", taken.getsockname()[1])
    assert result.code == 2
    assert "address already in use; choose another with --port" in result.err


@pytest.mark.parametrize("module", ["flask", "waitress"])
def test_a_missing_extra_is_one_line(cli, monkeypatch, module):
    monkeypatch.setitem(sys.modules, module, None)
    result = cli("serve")
    assert (result.code, result.err.count("\n")) == (2, 1)
    assert 'pip install ".[web]"' in result.err
