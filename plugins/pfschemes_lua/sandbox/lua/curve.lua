-- The balance over a run of any length, as the lowest and highest value of each stretch of bets.

local MOST_STRETCHES = 1024

local curve = { lows = {}, highs = {}, stride = 1 }

-- Adds a stretch, and gives the number of the bet that ends the next.
function curve.add(low, high)
  local lows, highs = curve.lows, curve.highs
  lows[#lows + 1], highs[#highs + 1] = low, high
  if #lows == MOST_STRETCHES then
    curve.lows, curve.highs, curve.stride = {}, {}, curve.stride * 2
    for at = 2, MOST_STRETCHES, 2 do
      curve.lows[at / 2] = math.min(lows[at - 1], lows[at])
      curve.highs[at / 2] = math.max(highs[at - 1], highs[at])
    end
  end
  return (#curve.lows + 1) * curve.stride
end

return curve
