-- Turns a chance and a side into a bet on the scheme's rule. See odds.py for the other half.

local host, job = require("host"), require("job")
local money = require("money")
local add, multiply, divide, floor = money.add, money.multiply, money.divide, math.floor

local rule = job.rule
local MOST_REMEMBERED, MOST_UNCONFIRMED = 65536, 2048

local odds = {}
local known, count = { [true] = {}, [false] = {} }, 0
local unconfirmed = {}

local function make_room()
  count = count + 1
  if count > MOST_REMEMBERED then
    known, count = { [true] = {}, [false] = {} }, 0
  end
end

-- The profit of a win where the multiplier is a constant over the chance.
local function by_formula(numerator, units)
  local multiplier, multiplier_rest = divide(numerator[1], numerator[2], units)
  local gain, gain_rest = add(multiplier, multiplier_rest, -1, 0)
  return function(stake, stake_rest)
    return multiply(stake, stake_rest, gain, gain_rest)
  end
end

-- The same under any other rule, such as one that rounds: it is asked about each new stake.
local function by_asking(signed_units)
  local gains = {}
  return function(stake, stake_rest, bet)
    local gain = gains[stake]
    if not gain then
      make_room()
      local payout, payout_rest = host.payout(bet, signed_units, stake)
      gain = { add(payout, payout_rest, -stake, -stake_rest) }
      gains[stake] = gain
    end
    return gain[1], gain[2]
  end
end

-- Has the rule itself confirm every quote that was made since the last call.
function odds.confirm()
  if #unconfirmed > 0 then
    host.send("confirm", unconfirmed)
    unconfirmed = {}
  end
end

-- A bet wins if `sign * roll < bound`, and `gain(stake)` is then its profit. `signed_units`
-- names it: the chance in whole units, negative for a high bet.
function odds.quote(chance, high, bet)
  local quote = known[high][chance]
  if not quote then
    local units = floor(chance * (rule.units_per_percent / rule.grain) + 0.5) * rule.grain
    if units < rule.long_shot then
      units = math.ceil(units / rule.step) * rule.step
    end
    if not (units > 0 and units < 100 * rule.units_per_percent) then
      error("chance must be above 0 and below 100, and is " .. chance, 0)
    end
    local side, sign = high and rule.over or rule.under, high and -1 or 1
    local target = high and rule.top - units or units
    local bound = (sign * target + (side.tie_wins and 0.5 or 0)) / rule.units_per_roll
    local gain = side.numerator and by_formula(side.numerator, units) or by_asking(sign * units)
    quote = { sign, bound, gain, sign * units }
    make_room()
    known[high][chance] = quote
    local filled = #unconfirmed
    unconfirmed[filled + 1], unconfirmed[filled + 2] = bet, sign * units
    if filled >= 2 * MOST_UNCONFIRMED then
      odds.confirm()
    end
  end
  return quote[1], quote[2], quote[3], quote[4]
end

return odds
