-- The script's globals. It can reach only what is named here and in standins.lua and bot.lua.

local host, job = require("host"), require("job")
local guard, identity, clock = require("guard"), require("identity"), require("clock")
local born, show = identity.born, identity.tostring

os.setlocale("C")

local function chosen(from, names)
  local copy = {}
  for name in string.gmatch(names, "%S+") do
    copy[name] = from[name]
  end
  return copy
end

local env = chosen(_G, [[assert error getmetatable ipairs rawequal rawget rawset select
  tonumber type unpack _VERSION]])
env._G, env.io = env, {}
env.pairs, env.next, env.tostring = identity.pairs, identity.next, show
env.pcall, env.xpcall = guard.pcall, guard.xpcall
env.sleep, env.wait = clock.sleep, clock.sleep
env.bit = chosen(require("bit"), "band bor bxor bnot lshift rshift")
env.os = chosen(clock, "clock time date")
env.os.difftime, env.os.setlocale = os.difftime, function() return "C" end

env.coroutine = chosen(guard, "create resume wrap")
for name, original in pairs(chosen(coroutine, "running status yield")) do
  env.coroutine[name] = original
end

env.math = chosen(math, [[abs acos asin atan atan2 ceil cos cosh deg exp floor fmod frexp huge
  ldexp log log10 max min modf pi pow rad sin sinh sqrt tan tanh]])
env.math.mod = math.fmod
env.math.random, env.math.randomseed = require("random").random, require("random").randomseed

function env.math.round(value, places)
  local scale = 10 ^ (places or 0)
  return math.floor(value * scale + 0.5) / scale
end

env.table = chosen(table, "concat foreachi getn insert maxn remove sort")
env.table.unpack = unpack

function env.table.foreach(t, visit)
  for key, value in identity.pairs(t) do
    local result = visit(key, value)
    if result ~= nil then
      return result
    end
  end
end

env.string = chosen(string, "byte char find format gsub len lower match rep reverse sub upper")
-- From here on, methods of strings are the script's to change, so our own code calls none.
getmetatable("").__index = env.string

function env.string.gmatch(text, pattern)
  return born(string.gmatch(text, pattern))
end
env.string.gfind = env.string.gmatch

function env.string.split(text, separator)
  separator = separator or " "
  local parts, start = {}, 1
  while separator ~= "" do
    local from, to = string.find(text, separator, start, true)
    if not from then
      break
    end
    parts[#parts + 1], start = string.sub(text, start, from - 1), to + 1
  end
  parts[#parts + 1] = string.sub(text, start)
  return born(parts)
end

local listening = job.prints

function env.print(...)
  local text = select("#", ...) > 0 and show((...)) or ""
  for index = 2, select("#", ...) do
    text = text .. "\t" .. show((select(index, ...)))
  end
  listening = listening and host.print(tostring(text))
end

-- When the collector runs is no part of a run, so a script can neither steer it nor watch it.
function env.collectgarbage()
  return 0
end
env.gcinfo = env.collectgarbage

function env.setmetatable(t, metatable)
  if type(metatable) == "table" then
    rawset(metatable, "__mode", nil)
  end
  return setmetatable(t, metatable)
end

function env.loadstring(source)
  if type(source) ~= "string" then
    return nil, "only text can be loaded"
  end
  return guard.load(source, env, "=string")
end
env.load = env.loadstring

local function function_at(where)
  if type(where) == "function" then
    return where
  end
  local frame = where ~= 0 and debug.getinfo((where or 1) + 2, "f")
  return frame and frame.func or function_at
end

-- Our functions and Lua's have the real globals, which are neither shown nor replaced.
function env.getfenv(where)
  local found = getfenv(function_at(where))
  return found == _G and env or found
end

function env.setfenv(where, globals)
  local target = function_at(where)
  if getfenv(target) == _G then
    error("'setfenv' cannot change environment of given object", 2)
  end
  return setfenv(target, globals)
end

return env
