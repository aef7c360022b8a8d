"""Helpers that know nothing of casinos: columns, text, files, threads and progress."""
