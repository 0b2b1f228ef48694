"""The table in a terminal and in a browser. The rules never import it."""

from referee.games.bash_and_smash.drawing.terminal import complete, draw, menu

__all__ = ["complete", "draw", "menu"]
