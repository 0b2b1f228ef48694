"""Append-only logs of bytes on Redis. Knows nothing of games, and imports nothing of the project."""
