"""The demos: bots play on a temporary referee, and each step is told."""
