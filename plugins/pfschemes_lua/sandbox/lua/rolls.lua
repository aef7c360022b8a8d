-- Rolls come in blocks: `width` of them for each of one or more seeds in a row.

local host, _, import = ...
local odds = import("odds")

local starts, first_seed, seeds, width = nil, 0, 0, 0

-- A table that holds the next rolls of a seed, with the first and last place to read.
return function(seed, position, placed)
  local offset = seed - first_seed
  if position > 0 or offset >= seeds then
    odds.confirm()
    local block, block_seeds, block_width = host.rolls(seed, position, placed)
    if position > 0 then
      return block, 1, block_width
    end
    starts, first_seed, seeds, width, offset = block, seed, block_seeds, block_width, 0
  end
  return starts, offset * width + 1, (offset + 1) * width
end
