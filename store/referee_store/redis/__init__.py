"""The Redis client: which server holds a shard, and commands that travel to it in batches."""
