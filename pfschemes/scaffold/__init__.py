"""`new`: starters for a scheme and for a plugin, each working as it is written."""
