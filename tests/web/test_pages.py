"""The pages' answers, without a browser."""

import html
import io
import re

import pytest

import pfschemes
from pfschemes_web import bet_form
from pfschemes_web.app import create_app
from support import ROOT

HISTORY = (ROOT / "examples" / "history.csv").read_bytes()
CHAIN_GAME = "b2acd37fbdb5509926ab5d7329704c840f8467266c90019682f3b260a029bdba"
OWN_SCHEME = """
title: <b>Acme</b> grid
params: {side: {enum: [2, 3], default: 3, description: The <i>side</i>.}}
message: "{client_seed}:{nonce}"
digest: {algorithm: hmac-sha256, key: "{server_seed}"}
outcome: bits(8) % (side * side)
board: {tiles: range(side * side)}
"""


@pytest.fixture(scope="module")
def client():
    return create_app(megabytes=2, steps=6000).test_client()


def words(response):
    """The text of a page's result."""
    markup = response.text.partition('<div id="result"')[2]
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", markup)).split())


def upload(client, *files, **form):
    histories = [(io.BytesIO(data), name) for name, data in files]
    return client.post("/audit", data={"histories": histories, **form})


@pytest.mark.parametrize("name", pfschemes.default_catalogue().ids())
def test_every_schemes_example_can_be_entered_and_matches(client, name):
    example = bet_form.example(pfschemes.get_scheme(name))
    form = client.get(f"/bet/{name}?example=1").text
    assert set(re.findall(r'<(?:input|select) id="[^"]+" name="([^"]+)"', form)) == set(example)
    answer = words(client.post(f"/bet/{name}", data=example))
    assert "1 of 1 result matched" in answer
    assert "The calculation" in answer
    assert "Failed" not in answer


@pytest.mark.parametrize(
    ("query", "found"),
    [("BC.Game keno", ["bcgame/keno"]), ("MINES duel", ["duel/mines"]), ("no such site", [])],
)
def test_search(client, query, found):
    assert (
        re.findall(r'href="/bet/([^"]+)"', client.get("/", query_string={"q": query}).text) == found
    )


def test_a_users_own_scheme_gets_its_form_and_board(tmp_path):
    (tmp_path / "acme").mkdir()
    (tmp_path / "acme" / "grid.yaml").write_text(OWN_SCHEME)
    (tmp_path / "acme" / "broken.yaml").write_text("outcome: [")
    client = create_app(2, 6000, pfschemes.Catalogue([tmp_path])).test_client()
    listing = words(client.get("/?q=acme"))
    assert "<b>Acme</b> grid" in listing
    assert "Not loaded" in listing
    assert "The &lt;i&gt;side&lt;/i&gt;." in client.get("/bet/acme/grid").text
    bet = {"server_seed": "a", "client_seed": "b", "nonce": "1", "param.side": "2"}
    board = re.search(
        r'class="board".*?</table>', client.post("/bet/acme/grid", data=bet).text, re.S
    )
    assert (board[0].count("<tr>"), board[0].count("<td>"), board[0].count("<mark>")) == (2, 4, 1)


@pytest.mark.parametrize(
    ("change", "said"),
    [
        ({"outcome": ""}, "Computed, not verified"),
        ({"outcome": "", "commitment": "ab" * 32}, "is not this seed's hash"),
        ({"commitment": ""}, "Incomplete"),
        ({"commitment": "ab" * 32}, "Failed"),
        ({"client_seed": ""}, "Fill in: Client seed."),
        ({"nonce": "seven"}, "Not checked"),
        ({"nonce": "seven", "outcome": ""}, "must be a whole number"),
        ({"nonce": "-1", "outcome": ""}, "cannot be negative"),
        ({"outcome": "heads"}, "Not checked"),
        (
            {"param.target": "0.01", "param.condition": "over", "stake": "1", "payout": "0"},
            "Failed",
        ),
    ],
)
def test_anything_short_of_a_whole_honest_bet_is_not_verified(client, dice_bet, change, said):
    answer = words(client.post("/bet/stake/dice", data={**dice_bet(), **change}))
    assert said in answer
    assert "Verified" not in answer


def test_the_hash_pasted_as_the_seed_accuses_nobody(client, dice_bet):
    bet = dice_bet()
    answer = words(client.post("/bet/stake/dice", data={**bet, "server_seed": bet["commitment"]}))
    assert "seed-not-revealed" in answer
    assert "The seeds give" not in answer


@pytest.mark.parametrize("client_seed", [" spaced ", "000123", "ü🎲"])
def test_seeds_are_taken_as_typed(client, dice_bet, client_seed):
    assert "Verified" in words(client.post("/bet/stake/dice", data=dice_bet(client_seed)))


def test_a_chain_game_is_placed_and_a_stray_hash_is_not_walked_far(client):
    def check(game_hash):
        outcome = pfschemes.get_scheme("bustabit/crash-v2").roll(game_hash)
        form = {"server_seed": game_hash, "outcome": outcome}
        return words(client.post("/bet/bustabit/crash-v2", data=form))

    assert "reaches its anchor" in check(CHAIN_GAME)
    assert "within --max-steps 6000" in check("12" * 32)


def test_files_of_one_name_are_told_apart(client):
    answer = words(upload(client, ("bets.csv", HISTORY), ("bets.csv", HISTORY + b"\n")))
    assert "bets.csv (2)" in answer


def test_options_and_pasted_seeds(client, dice_bet):
    bets = [dice_bet(nonce=nonce) for nonce in range(1, 6)]
    table = "Turn,Lucky thing\n" + "".join(f"{bet['nonce']},{bet['outcome']}\n" for bet in bets)
    form = {
        "scheme": "stake/dice",
        "client_seed": "lucky",
        "commitment": bets[0]["commitment"],
        "pasted_seeds": f"{'ab' * 32}\r\n{bets[0]['server_seed']}\r\n",
        "columns": "nonce = Turn\r\noutcome=Lucky thing\r\n",
    }
    assert "Verified 5 of 5" in words(upload(client, ("bets.csv", table.encode()), **form))


@pytest.mark.parametrize(
    ("files", "form", "said"),
    [
        ([], {}, "Choose at least one file"),
        ([("empty.csv", b"")], {}, "empty.csv"),
        ([("photo.png", b"\x89PNG\r\n\x1a\n\0\0")], {}, "photo.png"),
        ([("a.csv", HISTORY)], {"params": "rows"}, "Expected name=value"),
        ([("a.csv", HISTORY)], {"decimal_mark": "x"}, "decimal mark"),
        ([("a.csv", HISTORY)], {"corrections": "luck=more"}, "luck"),
    ],
)
def test_unusable_uploads_say_why(client, files, form, said):
    response = upload(client, *files, **form)
    assert response.status_code == 422
    assert said in words(response)


def test_paths_are_never_taken_for_schemes(client, tmp_path, dice_bet):
    path = tmp_path / "own.yaml"
    path.write_text(OWN_SCHEME)
    for name in (path, f"..{path}", f"../../..{path.with_suffix('')}"):
        assert client.get(f"/bet/{name}", follow_redirects=True).status_code == 404
    row = f"scheme,server_seed,client_seed,nonce,outcome\n{path},a,b,1,2\n".encode()
    for form in ({}, {"scheme": str(path)}, {"corrections": f"scheme={path}"}):
        assert "by its catalogue id" in words(upload(client, ("a.csv", row), **form))


def test_a_files_name_is_never_opened(client):
    name = str(ROOT / "examples" / "history.csv")
    assert upload(client, (name, b"")).status_code == 422


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "casino.example"},
        {"Host": "localhost.casino.example"},
        {"Origin": "https://casino.example"},
        {"Origin": "http://localhost:81"},
        {"Origin": "null"},
    ],
)
@pytest.mark.parametrize("path", ["/", "/audit", "/static/page.js", "/nothing"])
def test_foreign_hosts_and_origins_are_refused(client, headers, path):
    assert client.get(path, headers=headers).status_code == 403
    assert client.post(path, headers=headers).status_code == 403


def test_limits_on_size(client):
    assert "over the limit of 2 MB" in words(upload(client, ("a.csv", b"0" * 2_000_001)))
    assert "1,000 files" in words(upload(client, *[("a.csv", b"0")] * 1001))


def test_a_crash_shows_and_logs_no_seed(client, dice_bet, monkeypatch, caplog):
    def crash(*histories, server_seed, **options):
        raise RuntimeError(server_seed)

    monkeypatch.setattr(pfschemes, "verify", crash)
    bet = dice_bet()
    response = client.post("/bet/stake/dice", data=bet)
    assert response.status_code == 500
    assert "RuntimeError" in caplog.text
    assert bet["server_seed"] not in caplog.text + response.text
