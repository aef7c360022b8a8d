"""Drives the page in headless Chromium. With SCREENSHOTS=folder, keeps a picture of each test."""

import csv
import os
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from support import ROOT

CHROMIUM = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "chrome"])), None)
HISTORY = ROOT / "examples" / "history.csv"
MARKUP = '"><img src=x onerror=alert(1)><script>alert(2)</script>'
LABELS = {
    "server_seed": "Server seed",
    "commitment": "Commitment",
    "client_seed": "Client seed",
    "nonce": "Nonce",
    "outcome": "The site's result",
}

pytestmark = pytest.mark.skipif(not CHROMIUM, reason="Chromium is not on the PATH")


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def page(browser, served, request):
    """A tab in which no script may fail, open a dialog, or ask for anything from elsewhere."""
    page = browser.new_page(base_url=served.url, viewport={"width": 900, "height": 700})
    mishaps, urls = [], []
    page.on("dialog", lambda dialog: (mishaps.append(dialog.message), dialog.dismiss()))
    page.on("pageerror", mishaps.append)
    page.on("request", lambda request: urls.append(request.url))
    yield page
    if folder := os.environ.get("SCREENSHOTS"):
        page.screenshot(path=Path(folder, f"{request.node.name}.png"), full_page=True)
    page.close()
    assert mishaps == []
    assert [url for url in urls if not url.startswith(served.url) or "0f0f" in url] == []


def check(page, bet):
    page.goto("/bet/stake/dice")
    for name, value in bet.items():
        page.get_by_label(LABELS[name], exact=True).fill(value)
    page.get_by_role("button", name="Check").click()


def check_example(page, scheme):
    page.goto(f"/bet/{scheme}")
    page.get_by_role("link", name="Fill in an example").click()
    page.get_by_role("button", name="Check").click()


def verdict(page):
    return page.locator(".verdict strong")


def fact(page, label):
    return page.locator(".facts tr", has=page.get_by_role("rowheader", name=label, exact=True))


def fits_width(page):
    return page.evaluate("document.documentElement.scrollWidth <= window.innerWidth")


def test_a_good_bet(page, dice_bet):
    bet = dice_bet()
    check(page, bet)
    expect(verdict(page)).to_have_text("Verified")
    expect(fact(page, "Commitment")).to_contain_text("matches")
    expect(page.locator("#computed")).to_have_text(bet["outcome"])
    expect(page.locator("#steps")).to_contain_text('"lucky:7:0"')


def test_a_bad_bet(page, dice_bet):
    bet = dice_bet()
    check(page, {**bet, "outcome": "12.34"})
    expect(verdict(page)).to_have_text("Failed")
    expect(fact(page, "The site's result")).to_contain_text("12.34 differs")
    expect(page.locator("#computed")).to_have_text(bet["outcome"])


def test_a_slip_is_diagnosed(page, dice_bet):
    check(page, {**dice_bet(), "nonce": "8"})
    expect(page.locator(".card")).to_contain_text("--correct nonce=-1")


def test_a_verdict_goes_when_the_form_changes(page, dice_bet):
    check(page, dice_bet())
    expect(verdict(page)).to_have_text("Verified")
    page.get_by_label("Nonce").fill("9")
    expect(verdict(page)).to_have_count(0)


def test_a_client_seed_made_of_html_stays_text(page, dice_bet):
    check(page, dice_bet(MARKUP))
    expect(verdict(page)).to_have_text("Verified")
    expect(page.locator("#steps")).to_contain_text(MARKUP)
    expect(page.locator("main img, main script")).to_have_count(0)


def test_it_works_without_scripts(browser, served, dice_bet):
    page = browser.new_page(base_url=served.url, java_script_enabled=False)
    check(page, dice_bet(MARKUP))
    assert verdict(page).inner_text() == "Verified"
    assert page.get_by_label("Client seed").input_value() == MARKUP
    assert page.locator("main img, main script").count() == 0
    page.close()


def test_by_keyboard_alone(page, dice_bet):
    page.goto("/")
    expect(page.get_by_label("Site or game")).to_be_focused()
    page.keyboard.type("Stake/Dice")
    expect(page.locator("#result a")).to_have_count(1)
    for key in ("Tab", "Tab", "Enter"):
        page.keyboard.press(key)
    page.wait_for_url("**/bet/stake/dice")
    # Past the two links of the header and the one to the example.
    for _ in range(3):
        page.keyboard.press("Tab")
    for value in dice_bet().values():
        page.keyboard.press("Tab")
        page.keyboard.type(value)
    page.keyboard.press("Enter")
    expect(verdict(page)).to_have_text("Verified")
    expect(page.locator("#result")).to_be_focused()


def test_a_board(page):
    check_example(page, "liqd/mines")
    expect(page.locator(".board td")).to_have_count(25)
    expect(page.locator(".board tr:nth-child(5) td:nth-child(4) mark")).to_have_text("24")
    expect(page.locator(".board mark")).to_have_count(1)


def test_cards(page):
    check_example(page, "stake/baccarat")
    expect(page.locator(".cards li")).to_have_text(["J", "8", "2", "3"])
    expect(page.get_by_label("J of hearts")).to_be_visible()


@pytest.mark.parametrize("scheme", ["stake/keno", "stake/video-poker", "duel/beef"])
def test_a_bet_at_phone_width(page, scheme):
    page.set_viewport_size({"width": 320, "height": 640})
    page.goto("/")
    assert fits_width(page)
    check_example(page, scheme)
    expect(page.locator("#steps")).to_be_visible()
    assert fits_width(page)


@pytest.fixture
def exports(tmp_path):
    """The example history as one file for each site, with the seeds in a file of their own."""
    with HISTORY.open() as file:
        rows = list(csv.DictReader(file))
    (tmp_path / "seeds.txt").write_text("\n".join({row.pop("server_seed") for row in rows}))
    for site in ("dicesim", "duel", "stake"):
        with (tmp_path / f"{site}.csv").open("w", newline="") as file:
            writer = csv.DictWriter(file, rows[0])
            writer.writeheader()
            writer.writerows(row for row in rows if row["scheme"].startswith(f"{site}/"))
    return tmp_path


def test_an_upload_from_three_sites(page, exports):
    page.goto("/audit")
    page.get_by_label("Your bets").set_input_files(sorted(exports.glob("*.csv")))
    page.get_by_role("button", name="Audit").click()
    expect(verdict(page)).to_have_text("Incomplete")

    # The bets are still chosen, so only their seeds need adding.
    page.get_by_label("Revealed server seeds").set_input_files(exports / "seeds.txt")
    page.get_by_role("button", name="Audit").click()
    expect(verdict(page)).to_have_text("Verified")
    expect(page.locator(".verdict")).to_contain_text("50 of 50 results matched")
    with page.expect_download() as saving:
        page.get_by_role("link", name="Download this report").click()
    saved = saving.value.path().read_text(encoding="utf-8")
    assert saved.startswith("<!doctype html>")
    assert all(word in saved for word in ("50 of 50", "duel.csv", "stake.csv", "seeds.txt"))


def test_dropped_files_add_up_at_phone_width(page, exports):
    page.set_viewport_size({"width": 320, "height": 640})
    page.goto("/audit")
    holding = """([name, text]) => {
        const transfer = new DataTransfer();
        transfer.items.add(new File([text], name));
        return transfer;
    }"""
    for name, file in (MARKUP, "stake.csv"), ("b.csv", "duel.csv"), ("c.txt", "seeds.txt"):
        transfer = page.evaluate_handle(holding, [name, (exports / file).read_text()])
        page.locator(".drop").first.dispatch_event("drop", {"dataTransfer": transfer})
    page.get_by_role("button", name="Audit").click()
    expect(page.locator(".verdict")).to_contain_text("30 of 30 results matched")
    expect(page.locator("main img, main script")).to_have_count(0)
    assert fits_width(page)


def test_files_over_the_limit_are_not_sent(page, tmp_path):
    (tmp_path / "large.csv").write_bytes(b"0" * 5_000_001)
    page.goto("/audit")
    page.get_by_label("Your bets").set_input_files(tmp_path / "large.csv")
    page.get_by_role("button", name="Audit").click()
    expect(page.get_by_role("status")).to_contain_text("over the limit of 5 MB")
