import contextlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lupa import lua51, lua54

from pfschemes_lua import ScriptError
from pfschemes_lua.sandbox.dialect import translate
from pfschemes_lua.sandbox.tokens import DialectError

BITS = """{band = function(a, b) return a & b end, bor = function(a, b) return a | b end,
  lshift = function(a, b) return a << b end, rshift = function(a, b) return a >> b end}"""
WORDS = """x ( ) { } [ ] = += ! & , . : 1 'a' " ... ; \n if then end function for do repeat \
until continue local return"""


def evaluate(script, lua=lua51, bits="{}"):
    runtime = lua.LuaRuntime()
    return runtime.execute(
        translate(script), runtime.eval("function(x) return x end"), runtime.eval(bits)
    )()


@pytest.mark.parametrize(
    ("script", "expected"),
    [
        ("x = 2 x *= 2+1 return x", 6),
        ("x = 10 x -= 2-1 x /= 1+2 x ^= 1+1 x %= 2+3 return x", 4),
        ("s = 'a' s ..= 'b' .. 1 return s", "ab1"),
        ("x = 0 y = 1 x+=1 y+=x if x then x+=1 end return x * 10 + y", 22),
        ("t = {a = {b = 1}, 5} t.a.b += 2 t[1] += t.a.b return t[1]", 8),
        ("x = 1 x += (function() local y = 1 y += 1 return y end)() return x", 3),
        ("x = 1 x += 1 +\n 2; return x", 4),
        ("x = 1 x += 1\n(function() x = x * 5 end)() return x", 10),
        ("return !1 == 2", False),
        ("return !nil and 1 != 2 and !(1 != 1)", True),
        ("return 'a += b != !c' .. [==[ ]] += ]==] -- x += '", "a += b != !c ]] += "),
        ("--[[ x += \n ! ]] return #'\\'!='", 3),
        ('return [[\na\\n"\nb]]', 'a\\n"\nb'),
        ("function f(t) return #t end return f{1, 2} + #{{}, {}, {}}", 5),
        ("t = {} function t:f(...) return select('#', ...) end return t:f(1, nil)", 2),
        (
            "n = 0 for i = 1, 9 do if i % 2 == 0 then continue end "
            "if i > 6 then break end n += i end return n",
            9,
        ),
        (
            "n, i = 0, 0 while i < 3 do i += 1 for j = 1, 3 do if j == i then continue end "
            "n += 1 end if i == 1 then continue end n += 100 end return n",
            206,
        ),
        (
            "n, i = 0, 0 repeat i += 1 local last = i == 4 "
            "if i % 2 == 0 then continue end n += i until last return n",
            4,
        ),
        ("for i = 1, 3 do if i == 1 then continue end return i end", 2),
        ("function f(t); return t[1] end return f\n{1} + f\n({2})", 3),
        ("#!/usr/bin/lua\nreturn 0x10 + 1e1 + .5", 26.5),
    ],
)
def test_the_dialect(script, expected):
    assert evaluate(script) == expected


@pytest.mark.parametrize(
    "line",
    ["x++", "x = a && b", "x = a || b", "// note", "/* note */", "x = 1;;", "x + = 1",
     "x = a ! = b", "if x y = 1 end", "x = 'open", "--[[ open", "continue", "f() += 1", "x = $"],
)  # fmt: skip
def test_what_dicebot_rejects_is_an_error_at_its_line(line):
    with pytest.raises(DialectError, match=r"^3: "):
        translate(f"x = [[\n]]\n{line}")


def expressions(atoms, unary, binary):
    def grow(inner):
        return st.one_of(
            st.tuples(inner, st.sampled_from(binary), inner).map(" ".join),
            st.tuples(st.sampled_from(unary), inner).map(" ".join),
            inner.map("({})".format),
        )

    return st.recursive(st.sampled_from(atoms), grow, max_leaves=10)


@settings(derandomize=True, deadline=None)
@given(expressions(["1", "2", "3", "7"], ["-"], ["+", "-", "*", "&", "|", "<<", ">>"]))
def test_operators_bind_as_in_a_lua_that_has_them(expression):
    expected = lua54.LuaRuntime().eval(f"5 - ({expression})")
    assert evaluate(f"x = 5 x -= {expression} return x", lua54, BITS) == expected


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.lists(st.sampled_from(WORDS.split(" ")), max_size=12))
def test_any_text_is_translated_line_for_line_or_refused(words):
    script = " ".join(words).rstrip()
    with contextlib.suppress(DialectError):
        assert translate(script).count("\n") == script.count("\n")


def test_deep_nesting_is_refused(play):
    with pytest.raises(ScriptError, match=r"test\.lua:1: nested deeper than the limit"):
        play("x = " + "(" * 5000 + "1" + ")" * 5000)


def test_a_script_that_would_swell_is_refused():
    script = "x += 1"
    for _ in range(40):
        script = f"t[function() {script} end] += 1"
    with pytest.raises(DialectError, match="too complex"):
        translate(script)


def test_errors_name_the_scripts_own_line(play):
    script = "chance = 50 nextbet = 1\n"
    script += "t = {['a\\\nb'] = 1}\nt['a\\\nb'] += 1\nfunction dobet()\n  missing += 1\nend"
    with pytest.raises(ScriptError, match=r"^test\.lua:7: .* global 'missing' .*\(after bet 1\)"):
        play(script)


@pytest.mark.parametrize(
    "call", ["error({})", "error('bare', 0)", "math.random(2, 1)", "pairs()", "x = {} & 1"]
)
def test_errors_with_no_place_of_their_own_get_one(play, call):
    with pytest.raises(ScriptError, match=r"^test\.lua:2: (?!host)"):
        play(f"\n{call}\n")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("newline", ["\r\n", "\r"])
def test_a_script_runs_however_it_was_saved(play, encoding, newline):
    script = "-- Stratégie à 5 €\nchance = 50\nnextbet = 1\nfunction dobet() print(bets) end\n"
    saved = play(script.replace("\n", newline).encode(encoding))
    assert saved["printed"] == ["1", "2", "3", "4", "5"]
    assert saved["profit"] == play(script)["profit"]
