-- Amounts as pairs of doubles: the nearest double, and the rest. A pair holds about 32 digits,
-- so sums of decimals show no drift. The methods are Dekker's and Knuth's.

local floor, log10 = math.floor, math.log10

local POWERS_OF_TEN = { [0] = 1 }
for places = 1, 22 do -- No higher power is exact in a double.
  POWERS_OF_TEN[places] = POWERS_OF_TEN[places - 1] * 10
end

local function add(a, a_rest, b, b_rest)
  local sum = a + b
  local part = sum - a
  local rest = (a - (sum - part)) + (b - part) + a_rest + b_rest
  local nearest = sum + rest
  return nearest, rest - (nearest - sum)
end

local function multiply(a, a_rest, b, b_rest)
  local a_top, b_top = a * 134217729, b * 134217729 -- 2^27 + 1, which splits a double in half.
  a_top = a_top - (a_top - a)
  b_top = b_top - (b_top - b)
  local a_low, b_low, product = a - a_top, b - b_top, a * b
  local rest = a_top * b_top - product + a_top * b_low + a_low * b_top + a_low * b_low
  rest = rest + (a * b_rest + a_rest * b)
  local nearest = product + rest
  return nearest, rest - (nearest - product)
end

local function divide(a, a_rest, divisor)
  local quotient = a / divisor
  local back, back_rest = multiply(quotient, 0, divisor, 0)
  local rest = (a - back - back_rest + a_rest) / divisor
  local nearest = quotient + rest
  return nearest, rest - (nearest - quotient)
end

-- The decimal that a script means by a double. DiceBot too keeps 15 digits: 0.1 * 3 is 0.3.
local function decimal(double)
  if double >= 1e15 then
    return double, 0
  end
  local scale = POWERS_OF_TEN[double < 1e-8 and 22 or 14 - floor(log10(double))] or 1
  return divide(floor(double * scale + 0.5), 0, scale)
end

return { add = add, multiply = multiply, divide = divide, decimal = decimal }
