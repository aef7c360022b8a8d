"""`check`: runs a scheme's vectors, and looks for mistakes that would still load."""
