-- DiceBot's .NET objects: member names ignore case, and an unknown one is an error.

local host, job = require("host"), require("job")
local identity, clock = require("identity"), require("clock")
local born, setmetatable = identity.born, setmetatable

-- `members` has, for each name in lower case, a value or a function of the object.
local function class(name, members)
  local function index(object, key)
    local member = members[key]
    if member == nil and type(key) == "string" then
      member = members[string.lower(key)]
      members[key] = member
    end
    if member == nil then
      error(name .. " has no member '" .. identity.tostring(key) .. "'", 2)
    elseif type(member) == "function" then
      return member(object)
    end
    return member
  end
  return { __index = index, __metatable = false }
end

local function stored(place)
  return function(object) return object[place] end
end

local date_members = { millisecond = 0 }
local UNITS = { year = "Y", month = "m", day = "d", hour = "H", minute = "M", second = "S" }
for unit, code in pairs(UNITS) do
  date_members[unit] = function(date) return tonumber(os.date("!%" .. code, date[1])) end
end
local Date = class("date", date_members)

function Date.__tostring(date)
  return os.date("!%Y-%m-%d %H:%M:%S", date[1])
end

local ROLL, STAKE, UNITS_OF_CHANCE, PROFIT, WON, NONCE, SEED, CURRENCY, NUMBER, TIME =
  1, 2, 3, 4, 5, 6, 7, 8, 9, 10
local hashed_seed, hash

local function date_of(bet)
  return born(setmetatable({ math.floor(bet[TIME]) }, Date))
end

local Bet = class("lastBet", {
  roll = function(bet) return bet[ROLL] / job.rule.rolls_per_percent end,
  amount = stored(STAKE),
  chance = function(bet) return math.abs(bet[UNITS_OF_CHANCE]) / job.rule.units_per_percent end,
  high = function(bet) return bet[UNITS_OF_CHANCE] < 0 end,
  bettype = function(bet) return bet[UNITS_OF_CHANCE] < 0 and 0 or 1 end,
  profit = stored(PROFIT),
  playerwin = stored(WON),
  nonce = stored(NONCE),
  currency = stored(CURRENCY),
  id = function(bet) return string.format("%d", bet[NUMBER]) end,
  guid = function(bet) return string.format("00000000-0000-0000-0000-%012d", bet[NUMBER]) end,
  date = date_of,
  betdate = date_of,
  clientseed = job.client_seed,
  serverseed = "",
  serverhash = function(bet)
    local seed = tonumber(bet[SEED]) or 0
    if seed ~= hashed_seed then
      hashed_seed, hash = seed, host.commitment(seed)
    end
    return hash
  end,
  uid = 0,
  useraccountid = 0,
  username = "",
  verified = true,
})

local objects = {}

-- `fields` run from ROLL to NUMBER.
function objects.bet(fields)
  fields[TIME] = clock.peek(fields[NUMBER])
  return born(setmetatable(fields, Bet))
end

-- `totals()` gives the account's figures by their names in lower case.
function objects.site(totals)
  local members = {
    name = job.site,
    siteurl = "",
    edge = job.rule.edge_percent,
    maxroll = job.rule.top / job.rule.units_per_percent,
    canresetseed = true,
    cantip = false,
    tipusingname = false,
    canwithdraw = false,
    caninvest = false,
  }
  for name in string.gmatch("wins losses bets profit wagered balance", "%S+") do
    members[name] = function() return totals()[name] end
  end
  return setmetatable({}, class("site", members))
end

return objects
