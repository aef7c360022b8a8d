-- math.random: L'Ecuyer's MRG32k3a, whose arithmetic is exact in doubles on any machine.

local job = require("job")
local floor, modf, tonumber = math.floor, math.modf, tonumber

local M1, M2 = 4294967087, 4294944443
local PRIME = 67108859 -- Under 2^26, so that its squares are exact too.
local a0, a1, a2, b0, b1, b2

local function whole(value, position, name)
  if not tonumber(value) then
    local got = " (number expected, got " .. type(value) .. ")"
    error("bad argument #" .. position .. " to '" .. name .. "'" .. got, 3)
  end
  return (modf(value))
end

-- The run's key stays in the mix, or seeding by the clock would give all runs one sequence.
local function randomseed(seed)
  seed = whole(seed, 1, "randomseed")
  local mixed, state = math.abs(seed) < 2 ^ 53 and seed % PRIME or 0, {}
  for index, key in ipairs(job.random_key) do
    mixed = (mixed * mixed + mixed + key) % PRIME
    state[index] = 1 + (mixed * 63 + key) % (M2 - 1)
  end
  a0, a1, a2, b0, b1, b2 = unpack(state)
end

local function random(low, high)
  a0, a1, a2 = a1, a2, (1403580 * a1 - 810728 * a0) % M1
  b0, b1, b2 = b1, b2, (527612 * b2 - 1370589 * b0) % M2
  local fraction = (a2 - b2) % M1 / M1
  if low == nil then
    return fraction
  elseif high == nil then
    low, high = 1, whole(low, 1, "random")
  else
    low, high = whole(low, 1, "random"), whole(high, 2, "random")
  end
  if low > high then
    error("bad argument to 'random' (interval is empty)", 2)
  end
  return low + floor(fraction * (high - low + 1))
end

randomseed(0)
return { random = random, randomseed = randomseed }
