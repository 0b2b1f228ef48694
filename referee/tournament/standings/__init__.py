"""The figures that players are ranked by, and the ranking."""
