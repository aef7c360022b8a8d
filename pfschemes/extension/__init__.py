"""How plugins, the built-in one included, add parts, schemes, readers and commands."""
