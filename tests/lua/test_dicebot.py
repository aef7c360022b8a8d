"""The script's view. On the tests' seeds the rolls are 72.52, 30.46, 17.03, 43.86 and 62.65."""

import pytest

from pfschemes_lua import ScriptError

LOW = "chance = 49.5 bethigh = false nextbet = 1 "
COMMITMENT = "bff65fde3f96a6989d593d9fd4e6515d3cd313b2adeaf2773f56e290d4acefe3"


def rows(summary):
    return [line.split("\t") for line in summary["printed"]]


def test_the_top_level_sees_a_fresh_start(play):
    script = "print(win, currentprofit, lastBet, nextbet, chance, bethigh, balance, nonce, bets)"
    printed = rows(play(script + LOW + "function dobet() end"))
    assert printed == [["nil", "nil", "nil", "-1", "0", "true", "100", "0", "0"]]


def test_the_globals_after_each_bet(play):
    names = "win, previousbet, currentprofit, profit, wagered, balance, bets, wins, losses"
    script = (
        LOW + f"function dobet() print({names}, currentstreak, nonce) nextbet += 1 profit = 9 end"
    )
    assert [" ".join(row) for row in rows(play(script))] == [
        "false 1 -1 -1 1 99 1 0 1 -1 1",
        "true 2 2 1 3 101 2 1 1 1 2",
        "true 3 3 4 6 104 3 2 1 2 3",
        "true 4 4 8 10 108 4 3 1 3 4",
        "false 5 -5 3 15 103 5 3 2 -1 5",
    ]


def test_the_summary(play):
    summary = play(LOW + "function dobet() nextbet += 1 resetstats() end")
    expected = {
        "bets": 5,
        "profit": 3,
        "balance": 103,
        "wagered": 15,
        "expected_loss": 0.15,
        "max_drawdown": 5,
        "largest_stake": 5,
        "wins": 3,
        "losses": 2,
        "ended": "bets",
        "longest_win_streak": 3,
        "longest_loss_streak": 1,
        "stand_ins": {},
    }
    assert {name: summary[name] for name in expected} == expected


def test_last_bet_ignores_case_and_keeps_its_values(play):
    script = (
        LOW
        + """function dobet()
      first = first or lastBet
      print(first.Roll, first.ROLL, first.amount, first.Chance, first.Profit, first.high,
        first.nonce, first.Id, first.Currency, first.ClientSeed, first.serverseed, first.serverhash,
        first.date.Year, first.date.second, first.BetType, first.PlayerWin, lastBet.roll)
    end"""
    )
    assert rows(play(script, bets=2))[1] == [
        *("72.52", "72.52", "1", "49.5", "-1", "false", "0", "1", "btc", "my-client-seed", ""),
        *(COMMITMENT, "2020", "1", "1", "false", "30.46"),
    ]


def test_an_unknown_member_is_an_error(play):
    with pytest.raises(ScriptError, match=r"test\.lua:2: lastBet has no member 'rol'"):
        play(LOW + "\nfunction dobet() x = lastBet.rol end")


def test_site(play):
    script = """function dobet()
      resetstats()
      print(site.name, site.Edge, site.maxroll, site.Bets, site.Profit, site.canresetseed,
        site.cantip, currencies[0])
    end"""
    assert rows(play(LOW + script))[-1] == ["dicesim", "1", "100", "5", "1", "true", "false", "btc"]


def test_a_wrong_type_ends_the_reading_back(play):
    script = (
        LOW
        + """function dobet()
      print(nextbet, chance, bethigh, currency)
      if bets == 1 then nextbet, chance, bethigh = 2, nil, true end
      if bets == 2 then nextbet, chance = "3", 10 end
      if bets == 3 then chance, bethigh, currency = 20, 1, "doge" end
      if bets == 4 then currency = "ltc" end
    end"""
    )
    assert [" ".join(row) for row in rows(play(script))][1:] == [
        *("2 49.5 false btc", "2 49.5 false btc", "2 20 false btc", "2 20 false ltc"),
    ]


def test_stop_returns_and_is_undone_at_the_top_level(play):
    summary = play(LOW + "stop() function dobet() if bets == 2 then stop() print('on') end end")
    assert (summary["bets"], summary["ended"], summary["printed"]) == (2, "stop", ["on"])


def test_resetstats_shows_at_the_next_call(play):
    script = """function dobet()
      if nonce == 3 then resetstats() end
      print(bets, profit, wagered, currentstreak, balance)
    end"""
    assert rows(play(LOW + script))[2:4] == [
        ["3", "1", "3", "2", "101"],
        ["1", "1", "1", "1", "102"],
    ]


def test_resetseed_moves_to_a_new_seed_at_nonce_0(play):
    script = """function dobet()
      if bets == 2 then resetseed() end
      print(nonce, lastBet.nonce, lastBet.serverhash)
    end"""
    printed = rows(play(LOW + script))
    assert [row[:2] for row in printed] == [
        ["1", "0"],
        ["0", "1"],
        ["1", "0"],
        ["2", "1"],
        ["3", "2"],
    ]
    assert [row[2] == COMMITMENT for row in printed] == [True, True, False, False, False]


@pytest.mark.parametrize(
    ("script", "message"),
    [
        ("chance = 50 function dobet() end", "must set nextbet"),
        ("nextbet = 1 function dobet() end", "must set chance"),
        (LOW, "must define the function dobet"),
        (LOW + "function dobet() nextbet = -1 end", "nextbet must be 0 or more, and is -1"),
        (LOW + "function dobet() nextbet = 0/0 end", "nextbet must be 0 or more, and is nan"),
        (LOW + "function dobet() chance = 100 end", "chance must be above 0 and below 100"),
        (LOW + "function dobet() chance = 0/0 end", "chance must be above 0 and below 100"),
    ],
)
def test_a_bet_that_cannot_be_placed(play, script, message):
    with pytest.raises(ScriptError, match=message):
        play(script)


def test_lua_5_1_and_the_engines_extras(prints):
    assert prints("""
      print(6/2, math.pow(2, 10), math.log10(1000), string.format("%d", 2.7), unpack({1}))
      print(math.round(2.5), math.round(1.234, 2), table.unpack(("a,b,,c"):split(",")))
      print(6 & 3, 6 | 3, 1 << 4, 256 >> 2, bit.bxor(6, 3), 1 | 2 == 3)
      print(loadstring("local x = 1 x += 1 return x")(), select(2, loadstring("x +")))
      function f() return x end setfenv(f, {x = 7}) print(f(), getfenv(1) == _G)
      print(coroutine.wrap(function(a) coroutine.yield(a + 1) end)(1))
    """) == [
        *("3\t1024\t3\t2\t1", "3\t1.23\ta\tb\t\tc", "2\t7\t16\t64\t5\ttrue"),
        *("2\tstring:1: '=' expected near '+'", "7\ttrue", "2"),
    ]


def test_random_truncates_its_bounds_and_is_even(prints):
    counts = prints("""
      local seen = {}
      for i = 1, 30000 do
        if i % 2 == 0 then math.randomseed(i) end
        local n = math.random(1.9, 3.9) seen[n] = (seen[n] or 0) + 1
      end
      for n, count in pairs(seen) do print(count) end""")
    assert [int(count) for count in counts] == pytest.approx([10_000] * 3, abs=400)


def test_the_clock_advances_and_nothing_waits(prints):
    assert prints("""
      local start = os.clock() while os.clock() - start < 3600 do end
      local before = os.time() sleep(7200, true) wait(1000)
      print(os.time() - before >= 7201, os.date("%Y-%m-%d"), os.date("*t", 0).year)
      print(os.time({year = 1970, month = 1, day = 2, hour = 0}))
    """) == ["true\t2020-01-01\t1970", "86400"]


def test_a_logging_script_works_on_files_that_are_not_real(play, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    summary = play(
        LOW
        + """function dobet()
      local old, new = io.open("log.csv", "r"), assert(io.open("new.csv", "w"))
      new:write(old:read("*a"), lastBet.Roll, "\\n") old:close() io.close(new)
      os.remove("log.csv") os.rename("new.csv", "log.csv")
      if bets == 3 then
        for line in io.lines("log.csv") do io.write(line, "\\n") end
        tip("someone", 50) withdraw(50, "somewhere") invest(1) ching() alarm()
      end
    end"""
    )
    assert summary["printed"] == ["72.52", "30.46", "17.03"]
    assert summary["balance"] == 101
    assert summary["stand_ins"].items() >= {"io.open": 10, "tip": 1, "withdraw": 1}.items()
    assert not list(tmp_path.iterdir())


def test_the_calls_to_dicebots_window(prints):
    assert prints("""
      setvalueint("n", 3) resetbuiltin() loadstrategy("f") runsim(1, 1) exportsim()
      print(read("?", 0), read("?", 1), readadv("?", 3), getvalue("n"),
        #getHistory(), martingale(true))
    """) == ["false\t0\t\t3\t0\t1"]
