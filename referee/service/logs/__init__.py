"""The logs that a process holds in memory, and how they change: load, decide, append."""
