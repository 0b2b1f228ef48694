"""The table in a terminal and in a browser. The rules never import it."""

from referee.games.precious_memories.drawing.picking import complete, menu
from referee.games.precious_memories.drawing.terminal import draw

__all__ = ["complete", "draw", "menu"]
