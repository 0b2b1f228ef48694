"""Precious Memories, a trading card game published by Movic.

`cards` reads sets and decks, and `effects` the effect language, whose `verbs` run on the `rules`.
`rules` decides, `state` evolves, `views` shows.
"""

# No effect can be read until its verbs are known.
from referee.games.precious_memories.verbs import load_verbs

load_verbs()
