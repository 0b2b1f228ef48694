"""The dispute report, and the table drawing, timeline and styles that the console shares with it.

A game's drawing is static/games/ID.js with its ID.css. Nothing else here knows a game.
"""

from referee_replay.report.page import render_report

__all__ = ["render_report"]
