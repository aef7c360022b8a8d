-- Gives the script harmless versions of the calls that reach files, processes, money or DiceBot's
-- window. Returns the table in which each use is counted, for the summary.

local identity, env = require("identity"), require("library")
local born = identity.born

-- Scripts copy their whole log on every bet, so a file keeps only its start.
local FILE_BYTES = 16384

local used, files = {}, {}

local function nothing() end

local function constant(value)
  return function() return value end
end

local File = { __metatable = false }
File.__index = {
  close = constant(true),
  flush = constant(true),
  setvbuf = constant(true),
}

local function open(name, mode)
  name, mode = identity.tostring(name), mode or "r"
  if not files[name] or string.find(mode, "w") then
    files[name] = { text = "" }
  end
  return born(setmetatable({ content = files[name], at = 0 }, File))
end

function File.__index.write(file, ...)
  local content = file.content
  for index = 1, #content.text < FILE_BYTES and select("#", ...) or 0 do
    local text = identity.tostring((select(index, ...)))
    content.text = string.sub(content.text .. text, 1, FILE_BYTES)
  end
  return file
end

local READS = { a = "^(.*)()", l = "^([^\n]*)\n?()", n = "^%s*([-+.%deE]+)()" }

function File.__index.read(file, format, ...)
  local text, value, stop = file.content.text, nil, nil
  local kind = type(format) ~= "number" and string.match(format or "l", "%a")
  if file.at < #text or kind == "a" then
    if kind then
      value, stop = string.match(text, READS[kind] or READS.l, file.at + 1)
    else
      value, stop = string.sub(text, file.at + 1, file.at + format), file.at + format + 1
    end
    file.at = stop and stop - 1 or file.at
  end
  if kind == "n" then
    value = tonumber(value)
  end
  if ... then
    return value, file:read(...)
  end
  return value
end

function File.__index.lines(file)
  return born(function() return file:read() end)
end

function File.__index.seek(file, whence, offset)
  local origins = { set = 0, cur = file.at, ["end"] = #file.content.text }
  file.at = math.max(origins[whence or "cur"] + (offset or 0), 0)
  return file.at
end

local function selector(streams, role, mode)
  return function(file)
    streams[role] = type(file) == "string" and open(file, mode) or file or streams[role]
    return streams[role]
  end
end

local function console(print)
  local file = open("console")
  function file.write(_, ...)
    local parts = {}
    for index = 1, select("#", ...) do
      parts[index] = identity.tostring((select(index, ...)))
    end
    print((string.gsub(table.concat(parts), "\n$", "")))
    return file
  end
  return file
end

local function stand_in(name, body)
  local library, member = string.match(name, "(.*)%.(.*)")
  local owner = library and env[library] or env
  owner[member or name] = function(...)
    used[name] = (used[name] or 0) + 1
    return body(...)
  end
end

local io = env.io
io.stdin, io.stdout, io.stderr = open("console"), console(env.print), console(env.print)
local streams = { input = io.stdin, output = io.stdout }
io.close, io.flush = constant(true), constant(true)
io.write = function(...) return streams.output:write(...) end
io.type = function(file) return debug.getmetatable(file) == File and "file" or nil end
stand_in("io.open", open)
stand_in("io.input", selector(streams, "input", "r"))
stand_in("io.output", selector(streams, "output", "w"))
stand_in("io.read", function(...) return streams.input:read(...) end)
stand_in("io.lines", function(name) return (name and open(name) or streams.input):lines() end)
stand_in("io.tmpfile", function() return open("temporary", "w") end)
stand_in("io.popen", function() return open("process", "w") end)
stand_in("os.tmpname", constant("temporary"))
stand_in("os.execute", constant(1))
stand_in("os.getenv", constant(nil))
stand_in("os.remove", function(name)
  files[identity.tostring(name)] = nil
  return true
end)
stand_in("os.rename", function(old, new)
  old, new = identity.tostring(old), identity.tostring(new)
  files[old], files[new] = nil, files[old]
  return true
end)

local function all(names, body)
  for name in string.gmatch(names, "%S+") do
    stand_in(name, body)
  end
end

local settings, answers = {}, { [0] = false, 0, 0, "" }
all("withdraw tip invest ching alarm resetbuiltin loadstrategy runsim exportsim", nothing)
all("read readadv", function(_, kind) return answers[kind or 3] end)
all("martingale labouchere fibonacci dalembert presetlist", function() return env.nextbet end)
all("getHistory getHistoryByDate getHistoryByQuery", function() return born({ Length = 0 }) end)
all("setvalueint setvaluestring setvaluedecimal setvaluebool", function(name, value)
  settings[name] = value
end)
stand_in("getvalue", function(name) return settings[name] end)
stand_in("os.exit", function() env.stop() end)

identity.adopt(File.__index)
return used
