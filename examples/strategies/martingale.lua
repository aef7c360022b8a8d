-- Doubles the stake after a loss, so that the next win pays for the whole streak.
-- It gains a little at a time until one streak costs more than the balance.
basebet = 0.00000001

chance = 49.5
bethigh = true
nextbet = basebet

function dobet()
  if win then
    nextbet = basebet
  else
    nextbet *= 2
  end
end
