-- Stock Lua names tables and functions by their addresses, and orders keys by them. Here each
-- object has a serial number, and keys come in sorted order.

local next, type, rawget, sort = next, type, rawget, table.sort

local serials, latest = setmetatable({}, { __mode = "k" }), 0
local RANKS = { number = 1, string = 2, boolean = 3 }

local identity = {}

function identity.born(object)
  if object and not serials[object] then
    latest = latest + 1
    serials[object] = latest
  end
  return object
end

local function serial(object)
  return serials[identity.born(object)]
end

local function precedes(a, b)
  local rank, other = RANKS[type(a)] or 4, RANKS[type(b)] or 4
  if rank ~= other then
    return rank < other
  elseif rank < 3 then
    return a < b
  elseif rank == 3 then
    return b and not a
  end
  return serial(a) < serial(b)
end

local function sorted_keys(t)
  local keys, count, counting, texts = {}, 0, true, true
  for key in next, t do
    count = count + 1
    keys[count] = key
    counting = counting and key == count
    texts = texts and type(key) == "string"
  end
  if not counting then
    sort(keys, not texts and precedes or nil)
  end
  return keys
end

local function expect_table(t, name)
  if type(t) ~= "table" then
    error("bad argument #1 to '" .. name .. "' (table expected, got " .. type(t) .. ")", 3)
  end
end

-- The first key after this place whose value has not been cleared meanwhile.
local function advance(t, keys, place)
  for at = place + 1, #keys do
    local value = rawget(t, keys[at])
    if value ~= nil then
      return at, keys[at], value
    end
  end
  return #keys
end

function identity.pairs(t)
  expect_table(t, "pairs")
  local keys, place = sorted_keys(t), 0
  return function()
    local key, value
    place, key, value = advance(t, keys, place)
    return key, value
  end, t, nil
end

local walks = setmetatable({}, { __mode = "k" })

local function first_entry(t)
  local first = next(t)
  for key in next, t do
    if precedes(key, first) then
      first = key
    end
  end
  if first == nil then
    return nil
  end
  return first, rawget(t, first)
end

function identity.next(t, after)
  expect_table(t, "next")
  if after == nil then
    walks[t] = nil
    return first_entry(t)
  end
  local walk = walks[t]
  if not walk or walk.keys[walk.place] ~= after then
    walk = { keys = sorted_keys(t), place = 0 }
    walks[t] = walk
    while walk.place < #walk.keys and not precedes(after, walk.keys[walk.place + 1]) do
      walk.place = walk.place + 1
    end
  end
  local key, value
  walk.place, key, value = advance(t, walk.keys, walk.place)
  if key == nil then
    walks[t] = nil
    return nil
  end
  return key, value
end

function identity.tostring(value)
  local kind = type(value)
  if RANKS[kind] or value == nil then
    return value ~= value and "nan" or tostring(value) -- Its sign depends on the processor.
  end
  local metatable = debug.getmetatable(value)
  if metatable and rawget(metatable, "__tostring") then
    return tostring(value)
  end
  return string.format("%s: 0x%08x", kind, serial(value))
end

-- Numbers a table and all that it holds.
function identity.adopt(t)
  identity.born(t)
  for _, value in identity.pairs(t) do
    if type(value) == "function" then
      identity.born(value)
    elseif type(value) == "table" and not serials[value] then
      identity.adopt(value)
    end
  end
  return t
end

return identity
