"""German Whist: `state` holds the facts, `rules` decides, `views` shows, and `game` is what referee calls."""
