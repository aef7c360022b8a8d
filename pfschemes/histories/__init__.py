"""Reads bet histories, in whatever form people have them, into one table of columns."""
