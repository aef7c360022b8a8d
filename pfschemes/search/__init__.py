"""Works out a scheme from bets: first the catalogue, then a space of composed schemes."""
