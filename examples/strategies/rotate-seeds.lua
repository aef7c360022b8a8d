-- Takes a new server seed and a random side after five losses in a row, or 200 bets on one seed.
-- That changes the rolls and not the odds. Stops when it is a tenth up.
goal = balance * 1.1
basebet = balance / 2000

chance = 33
nextbet = basebet

function dobet()
  if !win then nextbet += basebet else nextbet = basebet end

  if currentstreak <= -5 or nonce >= 200 then
    resetseed()
    resetstats()
    bethigh = math.random(2) == 1
  end

  if balance >= goal then
    print(string.format("Reached the goal with a roll of %.2f", lastBet.Roll))
    stop()
  end
end
