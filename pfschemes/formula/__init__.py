"""The formula language: parsed and checked at load, then run on columns of bets."""
