"""Hash chains: where a game lies on one, and whether the rounds of a history link up."""
