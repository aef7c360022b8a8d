"""Schemes and their four parts: commitment, message, digest and outcome mapping."""
