"""`tournament …`, and the reading of the files that `standings` and `pair` work on."""
