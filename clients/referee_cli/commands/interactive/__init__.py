"""The commands that last while a person plays: at one seat, or through a whole event."""
