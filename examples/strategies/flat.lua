-- The same stake on every bet. Over a long run it loses what the house edge predicts.
chance = 49.5
bethigh = false
nextbet = balance / 1000

function dobet()
end
