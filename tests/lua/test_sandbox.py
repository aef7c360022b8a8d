import hashlib
import sys
import time

import pytest

from pfschemes_lua import ScriptError
from pfschemes_lua.sandbox import limits

START = "chance = 50 nextbet = 0 "
EVERYTHING_VARIABLE = """chance = 50 nextbet = 0
local t = {b = 1, a = 2, [3] = 3, [-1] = 4, [true] = 5, [print] = 6, [math.sin] = 7}
for i = 1, 40 do t[{}] = i t[function() end] = -i t[coroutine.create(function() end)] = i / 2 end
for key, value in pairs(t) do print(key, value) end
for key, value in next, t do print(value) end
local weak = setmetatable({{}}, {__mode = "v"})
for i = 1, 1e5 do local garbage = {i} end
print(collectgarbage("count"), gcinfo(), #weak, io.open("f"), site, 0/0)
function dobet()
  math.randomseed(os.time())
  print(math.random(), os.clock(), os.time(), os.date(), lastBet, lastBet.date, lastBet.Guid)
end"""


def test_nothing_varies_between_processes(play, monkeypatch):
    first = play(EVERYTHING_VARIABLE)
    monkeypatch.setenv("TZ", "Asia/Tokyo")
    assert play(EVERYTHING_VARIABLE) == first
    assert first["printed"][:5] == ["-1\t4", "3\t3", "a\t2", "b\t1", "true\t5"]
    assert [line.split("\t")[1] for line in first["printed"][:127]] == first["printed"][127:254]


def test_keys_may_be_cleared_during_a_walk(prints):
    assert prints("""
      local t = {a = 1, b = 2, c = 3, d = 4}
      for key in next, t do t[key], t.c = nil, nil print(key) end
      print(next(t))""") == ["a", "b", "d", "nil"]


def test_random_numbers_follow_the_seeds_even_when_seeded_by_the_clock(prints):
    code = "math.randomseed(os.time()) print(math.random())"
    assert prints(code) != prints(code, server_seed="another")


def test_a_script_can_find_no_seed_and_no_python_object(play):
    script = (
        START
        + """function dobet()
      local seen = {}
      local function walk(value)
        if type(value) == "string" or type(value) == "userdata" then print(type(value), value) end
        if type(value) == "function" then value = getfenv(value) end
        if type(value) ~= "table" or seen[value] then return end
        seen[value] = true
        for key, item in pairs(value) do walk(key) walk(item) end
        walk(getmetatable(value))
      end
      walk({_G, getmetatable(""), io.open("f"), lastBet.serverseed})
      walk({getfenv(0), getfenv(2), getfenv(3)})
    end"""
    )
    found = set(play(script, bets=1, server_seed="top-secret")["printed"])
    assert "string\tdobet" in found
    assert not [line for line in found if "secret" in line or line.startswith("userdata")]
    hidden = ("python", "debug", "require", "package", "dofile", "loadfile", "dump", "newproxy")
    assert not found & {f"string\t{name}" for name in hidden}


def test_the_hash_is_withheld_when_it_is_the_hmac_key(play):
    script = START + "function dobet() print(lastBet.serverhash) end"
    for seed, shown in (("s" * 64, hashlib.sha256(b"s" * 64).hexdigest()), ("s" * 65, "")):
        assert play(script, bets=1, server_seed=seed, scheme="dicesim/dice-sha256")["printed"] == [
            shown
        ]


def test_no_file_process_or_variable_is_reached(prints, tmp_path, monkeypatch):
    monkeypatch.setenv("PRIVATE", "private")
    (kept := tmp_path / "kept").write_text("private")
    assert prints(f"""
      print(io.open([[{kept}]]):read("*a"), os.getenv("PRIVATE"), io.popen("echo x"):read("*a"))
      io.open([[{kept}]], "w"):write("x") os.remove([[{kept}]])
      os.execute([[touch {tmp_path / "made"}]])
    """) == ["\tnil\t"]
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"kept": "private"}


def test_bytecode_is_not_loaded(prints, play):
    assert prints(r'print((loadstring("\27LuaQ\0\1\4\8\4\8\0")), string.dump, ("").dump)') == [
        "nil\tnil\tnil"
    ]
    with pytest.raises(ScriptError, match="unexpected character"):
        play(b"\x1bLuaQ\x01\x04")


def test_changing_the_libraries_does_not_reach_the_books(play):
    honest = "chance = 49.5 nextbet = 1 function dobet() end "
    meddling = """math.floor = error string.format = error type = error
      getmetatable('').__index = error balance = 1e9"""
    assert play(honest + meddling)["balance"] == play(honest)["balance"]


@pytest.mark.parametrize(
    "loop",
    [
        "while true do pcall(function() while true do end end) end",
        "while true do coroutine.resume(coroutine.create(function() while true do end end)) end",
        "xpcall(error, function() while true do end end)",
    ],
)
def test_an_endless_loop_is_stopped(play, loop):
    with pytest.raises(ScriptError, match=r"test\.lua:2: .*limit of instructions.*after bet 1"):
        play(f"{START} function dobet()\n{loop}\nend")


@pytest.mark.parametrize(
    "bomb",
    [
        "local s = 'x' while true do s = s .. s end",
        "while true do pcall(function() local s = 'x' while true do s = s .. s end end) end",
        "coroutine.wrap(function() local t, s = {}, ('x'):rep(1e6) "
        "for i = 1, 1e9 do t[i] = s .. i end end)()",
    ],
)
def test_a_memory_bomb_is_stopped(play, bomb):
    with pytest.raises(ScriptError, match="limit of 256 MiB of memory"):
        play(bomb)


def test_endless_recursion_is_an_error(play):
    with pytest.raises(ScriptError, match=r"test\.lua:1: stack overflow"):
        play("local function f() return 1 + f() end f()")


def test_a_slow_pattern_meets_the_deadline(play):
    with pytest.raises(ScriptError, match="time limit") as caught:
        play("string.find(('a'):rep(60), ('a*'):rep(30) .. 'b')")
    assert caught.value.depends_on_machine


@pytest.mark.skipif(sys.platform != "linux", reason="the depth that overflows is the system's")
def test_a_crash_of_the_interpreter_is_an_error(play):
    with pytest.raises(ScriptError, match="crashed"):
        play("string.find(('a'):rep(3e6), ('a?'):rep(3e6))")


def test_bets_top_up_the_allowance_but_cannot_be_saved_up(monkeypatch):
    monkeypatch.setattr(time, "process_time", lambda: 0)
    allowance = limits.Allowance()
    allowance.instructions = 0
    allowance.earn(3)
    assert allowance.instructions == 3 * limits.INSTRUCTIONS_A_BET
    allowance.earn(10**9)
    assert allowance.instructions == limits.INSTRUCTIONS


def test_a_flood_of_prints_is_cut_short_and_stays_text(simulate):
    script = START + r"function dobet() for i = 1, 100 do print('\27[2J\7' .. i) end end"
    result = simulate(script, "--json", bets=1000)
    assert result.json["bets"] == 1000
    assert result.err.count("\\x1b[2J\\x07") == limits.PRINTED_LINES
    assert "\x1b" not in result.err
    assert "not shown" in result.err
