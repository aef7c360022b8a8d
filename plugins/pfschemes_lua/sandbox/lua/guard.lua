-- Counts instructions, loads code, and keeps errors from hiding a limit.

local host = require("host")
local identity, bit = require("identity"), require("bit")
local born = identity.born

local SCRIPT = "=script"
local REPORT_EVERY = 100000
-- A coroutine counts from zero, so it is charged one step in advance.
local COROUTINE_STEP = 1000

-- `placed` is replaced by the bot.
local guard = { placed = function() return 0 end }

-- The line of the script that is running, if any is.
local function current_line()
  for level = 2, 200 do
    local frame = debug.getinfo(level, "Sl")
    if not frame or frame.source == SCRIPT then
      return frame and frame.currentline
    end
  end
end

local unreported = 0

local function spend(instructions)
  unreported = unreported + instructions
  if unreported >= REPORT_EVERY then
    -- Past the limit the host ends the process, which no pcall can catch.
    host.spend(unreported, guard.placed(), current_line())
    unreported = 0
  end
end

-- Passes on the results of a protected call, unless it ran out of memory.
local function checked(ok, ...)
  if not ok and ... == "not enough memory" then
    host.out_of_memory(guard.placed())
  end
  return ok, ...
end

function guard.pcall(...)
  return checked(pcall(...))
end

function guard.xpcall(...)
  return checked(xpcall(...))
end

function guard.resume(...)
  return checked(coroutine.resume(...))
end

function guard.create(body)
  local thread = coroutine.create(body)
  spend(COROUTINE_STEP)
  debug.sethook(thread, function() spend(COROUTINE_STEP) end, "", COROUTINE_STEP)
  return born(thread)
end

local function unwrapped(ok, ...)
  if not ok then
    error((...), 0)
  end
  return ...
end

function guard.wrap(body)
  local thread = guard.create(body)
  return born(function(...)
    return unwrapped(guard.resume(thread, ...))
  end)
end

-- Only what the translator writes is ever loaded, so bytecode cannot be.
function guard.load(source, env, name)
  name = name or SCRIPT
  local code, problem = host.translate(source)
  if not code then
    return nil, string.sub(name, 2) .. ":" .. problem
  end
  local chunk, refusal = checked(loadstring(code, name))
  if not chunk then
    return nil, refusal
  end
  return born(setfenv(chunk, env)(born, bit))
end

-- An error as the script's line, where there is one, and its text.
local function located(problem)
  if type(problem) ~= "string" and type(problem) ~= "number" then
    problem = "error raised with a " .. type(problem) .. " value"
  end
  local line, text = string.match(problem, "^script:(%d+): (.*)")
  text = text or string.gsub(problem, "^host:%d+: ", "")
  return { line = tonumber(line) or current_line(), text = string.sub(text, 1, 500) }
end

-- Runs `main` under the limits. Gives true and its result, or false and a located error.
function guard.run(main)
  debug.sethook(function() spend(REPORT_EVERY) end, "", REPORT_EVERY)
  local ok, result = checked(xpcall(main, located))
  debug.sethook()
  if not ok and type(result) ~= "table" then
    result = located(result)
  end
  return ok, result
end

return guard
