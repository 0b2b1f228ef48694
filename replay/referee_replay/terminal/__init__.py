"""A view, drawn for the terminal: `screen` is what all games share, around a game's drawing or a `plain` one.

Users' text goes through `typed.printable` and into a `Text`, never into markup.
"""
