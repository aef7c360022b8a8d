-- A clock that follows the run and not the machine. It starts at 2020-01-01 00:00 UTC, a bet
-- takes a second, and sleeping takes no real time.

local guard, identity = require("guard"), require("identity")

local EPOCH = 1577836800
local SHORTEST_STEP, LONGEST_STEP = 0.001, 60

local clock = {}
local waited, step, last_bet = 0, SHORTEST_STEP, 0

function clock.peek(placed)
  return EPOCH + placed + waited
end

-- Scripts wait by reading the clock in a loop, so it runs faster the more it is read.
function clock.clock()
  local placed = guard.placed()
  step = placed == last_bet and math.min(step * 1.25, LONGEST_STEP) or SHORTEST_STEP
  waited, last_bet = waited + step, placed
  return placed + waited
end

function clock.time(date)
  if date == nil then
    return EPOCH + math.floor(clock.clock())
  end
  return os.time(date)
end

function clock.date(layout, time)
  layout = string.gsub(layout or "%c", "^!?", "!")
  local date = os.date(layout, time or clock.time())
  return type(date) == "table" and identity.born(date) or date
end

function clock.sleep(length, in_seconds)
  length = tonumber(length) or 25
  if length > 0 and length < 1e9 then
    waited = waited + (in_seconds and length or length / 1000)
  end
end

return clock
