-- Bit operations on unsigned 32-bit numbers, which Lua 5.1 lacks.

local floor = math.floor
local WORD = 2 ^ 32

local function word(value)
  if not tonumber(value) then
    error("attempt to perform bitwise operation on a " .. type(value) .. " value", 0)
  end
  return floor(value) % WORD
end

-- `keeps[n]` is true if a bit is set in the result when n of the two operands have it.
local function bitwise(keeps)
  local function combine(a, b, ...)
    a, b = word(a), word(b)
    local result, place = 0, 1
    while a > 0 or b > 0 do
      local a_bit, b_bit = a % 2, b % 2
      if keeps[a_bit + b_bit] then
        result = result + place
      end
      a, b, place = (a - a_bit) / 2, (b - b_bit) / 2, place * 2
    end
    if ... then
      return combine(result, ...)
    end
    return result
  end
  return combine
end

local function shifted(value, places)
  return math.abs(places) < 32 and floor(word(value) * 2 ^ floor(places)) % WORD or 0
end

return {
  band = bitwise({ false, true }),
  bor = bitwise({ true, true }),
  bxor = bitwise({ true, false }),
  bnot = function(value) return WORD - 1 - word(value) end,
  lshift = shifted,
  rshift = function(value, places) return shifted(value, -places) end,
}
