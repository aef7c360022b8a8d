"""Runs a script in a process of its own, which holds neither a seed nor a scheme."""
