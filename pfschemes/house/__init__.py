"""The operator's side of the protocol: commit, take bets, rotate and reveal."""
