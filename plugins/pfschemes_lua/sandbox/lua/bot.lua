-- DiceBot's "programmer mode": place a bet, rewrite the globals, call dobet, read them back.

local host, job = require("host"), require("job")
local guard, identity, money = require("guard"), require("identity"), require("money")
local odds, objects, env = require("odds"), require("objects"), require("library")
local stand_ins_used = require("standins")
local add, type, huge = money.add, type, math.huge

local MOST_STAKES, MOST_LOGGED, MOST_STRETCHES = 4096, 5 * 8192, 1024
-- A total that is this small beside the amounts in it is an error of rounding, and is 0.
local DUST = 2 ^ -80

-- Rolls come in blocks: `width` of them for each of one or more seeds in a row.
local starts, first_seed, seeds, width = nil, 0, 0, 0

-- A table that holds the next rolls of a seed, with the first and last place to read.
local function next_rolls(seed, position, placed)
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

-- The balance over a run of any length, as the lowest and highest value of each stretch of bets.
local curve = { lows = {}, highs = {}, stride = 1 }

-- Adds a stretch, and gives the number of the bet that ends the next.
local function add_stretch(low, high)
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

-- One long function, for speed: its locals are registers, and a call costs a tenth of a bet.
local function play()
  local env, opening = env, job.balance[1]
  local balance, balance_rest = opening, job.balance[2]
  local placed, won, streak, seed, position = 0, 0, 0, 0, 0
  local longest_wins, longest_losses, largest_stake = 0, 0, 0
  local peak, fall, fall_from, fall_to = balance, 0, balance, balance
  -- What the script sees counts from its last resetstats(); `earlier` has what came before.
  local profit, profit_rest, wagered, wagered_rest, placed_before, won_before = 0, 0, 0, 0, 0, 0
  local earlier, turnover = { profit = { 0, 0 }, wagered = { 0, 0 } }, 0
  local wanted, chance, high, currency, stop_rules, zigzag = -1, 0, true, "btc", false, false
  local stopped, reseeding = false, false

  local function totals()
    local total_profit = add(profit, profit_rest, unpack(earlier.profit))
    return {
      bets = placed,
      wins = won,
      losses = placed - won,
      balance = balance,
      profit = math.abs(total_profit) > turnover * DUST and total_profit or 0,
      wagered = (add(wagered, wagered_rest, unpack(earlier.wagered))),
    }
  end

  function guard.placed() return placed end
  function env.stop() stopped = true end
  function env.resetseed() reseeding, env.nonce = true, 0 end

  function env.resetstats()
    earlier.profit = { add(profit, profit_rest, unpack(earlier.profit)) }
    earlier.wagered = { add(wagered, wagered_rest, unpack(earlier.wagered)) }
    profit, profit_rest, wagered, wagered_rest = 0, 0, 0, 0
    placed_before, won_before = placed, won
  end

  -- As in DiceBot, a value of the wrong type ends the reading, and is no error.
  local function read_back()
    if type(env.nextbet) ~= "number" then return end
    wanted = env.nextbet
    if type(env.chance) ~= "number" then return end
    chance = env.chance
    if type(env.bethigh) ~= "boolean" then return end
    high = env.bethigh
    if type(env.currency) ~= "string" then return end
    currency = env.currency
    if type(env.enablersc) ~= "boolean" then return end
    stop_rules = env.enablersc
    if type(env.enablezz) ~= "boolean" then return end
    zigzag = env.enablezz
  end

  env.nextbet, env.chance, env.bethigh, env.currency = wanted, chance, high, currency
  env.enablersc, env.enablezz, env.balance, env.nonce = stop_rules, zigzag, balance, 0
  env.previousbet, env.profit, env.wagered, env.currentstreak = 0, 0, 0, 0
  env.bets, env.wins, env.losses = 0, 0, 0
  env.site, env.currencies = objects.site(totals), { [0] = currency, Length = 1 }
  identity.adopt(env)

  local top_level, problem = guard.load(job.script, env)
  if not top_level then
    error(problem, 0)
  end
  top_level()
  read_back()
  stopped = false
  if wanted < 0 or chance == 0 then
    local name = wanted < 0 and "nextbet to a number, 0 or more," or "chance to a number"
    error("the script must set " .. name .. " before the first bet", 0)
  elseif type(env.dobet) ~= "function" then
    error("the script must define the function dobet", 0)
  end

  local limit, nonce_step, reads_last_bet = job.bets, job.nonce_step, job.reads_last_bet
  local log, logged = job.records and {}, 0
  local stakes, stake_rests, stake_count = {}, {}, 0
  local quoted_chance, quoted_high, sign, bound, gain, signed_units
  local rolls, at, last = nil, 1, 0
  local low, top, stretch_end = huge, -huge, 1
  local ended = "bets"

  while placed < limit do
    local stake, stake_rest = stakes[wanted], stake_rests[wanted]
    if not stake then
      if not (wanted >= 0) then
        error("nextbet must be 0 or more, and is " .. identity.tostring(wanted), 0)
      elseif stake_count == MOST_STAKES then
        stakes, stake_rests, stake_count = {}, {}, 0
      end
      stake, stake_rest = money.decimal(wanted)
      stakes[wanted], stake_rests[wanted], stake_count = stake, stake_rest, stake_count + 1
    end
    if stake > balance or wanted == balance then
      if wanted > balance then
        ended = "ruin"
        break
      end
      stake, stake_rest = balance, balance_rest -- All in, to the last digit.
    end
    if chance ~= quoted_chance or high ~= quoted_high then
      sign, bound, gain, signed_units = odds.quote(chance, high, placed + 1)
      quoted_chance, quoted_high = chance, high
    end
    if reseeding then
      seed, position, last, reseeding = seed + 1, 0, 0, false
    end
    if at > last then
      rolls, at, last = next_rolls(seed, position, placed)
    end

    local roll = rolls[at]
    local win, change, change_rest = false, 0 - stake, -stake_rest
    at = at + 1
    placed = placed + 1
    turnover = turnover + stake
    if sign * roll < bound then
      win, change, change_rest = true, gain(stake, stake_rest, placed)
      won = won + 1
      streak = streak > 0 and streak + 1 or 1
      if streak > longest_wins then longest_wins = streak end
    else
      streak = streak < 0 and streak - 1 or -1
      if -streak > longest_losses then longest_losses = -streak end
    end

    balance, balance_rest = add(balance, balance_rest, change, change_rest)
    profit, profit_rest = add(profit, profit_rest, change, change_rest)
    wagered, wagered_rest = add(wagered, wagered_rest, stake, stake_rest)
    local dust = turnover * DUST
    if balance < dust then balance, balance_rest = 0, 0 end
    if profit < dust and -profit < dust then profit, profit_rest = 0, 0 end

    if stake > largest_stake then largest_stake = stake end
    if balance > peak then
      peak = balance
    elseif peak - balance > fall then
      fall, fall_from, fall_to = peak - balance, peak, balance
    end
    if balance < low then low = balance end
    if balance > top then top = balance end
    if placed == stretch_end then
      stretch_end, low, top = add_stretch(low, top), huge, -huge
    end
    if log then
      log[logged + 1], log[logged + 2], log[logged + 3] = seed, position, signed_units
      log[logged + 4], log[logged + 5], logged = stake, roll, logged + 5
      if logged == MOST_LOGGED then
        odds.confirm()
        host.send("record", log)
        log, logged = {}, 0
      end
    end
    if reads_last_bet then
      local nonce = position * nonce_step
      env.lastBet =
        objects.bet({ roll, stake, signed_units, change, win, nonce, seed, currency, placed, 0 })
    end

    position = position + 1
    wanted = stake
    local bets, wins = placed - placed_before, won - won_before
    env.nextbet = stake
    env.chance = chance
    env.bethigh = high
    env.currency = currency
    env.enablersc = stop_rules
    env.enablezz = zigzag
    env.nonce = position * nonce_step
    env.win = win
    env.previousbet = stake
    env.currentprofit = change
    env.balance = balance
    env.profit = profit
    env.wagered = wagered
    env.bets = bets
    env.wins = wins
    env.losses = bets - wins
    env.currentstreak = streak > bets and bets or -streak > bets and -bets or streak
    env.dobet()
    if stopped then
      ended = "stop"
      break
    end

    -- Most calls change only the stake, to one seen before, and need no test of types.
    local asked = env.nextbet
    if stakes[asked] and env.chance == chance and env.bethigh == high and env.currency == currency
      and env.enablersc == stop_rules and env.enablezz == zigzag then
      wanted = asked
    else
      read_back()
    end
  end

  odds.confirm()
  if logged > 0 then host.send("record", log) end
  if low <= top then add_stretch(low, top) end
  local result = totals()
  result.ended, result.seeds = ended, seed + 1
  result.longest_win_streak, result.longest_loss_streak = longest_wins, longest_losses
  result.largest_stake, result.fall_from, result.fall_to = largest_stake, fall_from, fall_to
  result.stand_ins = stand_ins_used
  result.curve = job.draws and curve
  return result
end

return function()
  local ok, result = guard.run(play)
  if not ok then
    odds.confirm() -- A bet that the rule refuses came first, and is the one to report.
    result.placed = guard.placed()
  end
  return ok, result
end
