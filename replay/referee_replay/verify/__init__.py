"""Checks evidence: a match's, a tournament's, a bundle of both, and what the reader brought."""
