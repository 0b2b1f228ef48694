"""A view, drawn for the terminal. One module a game, and a `registry`; `screen` draws what all games share.

Users' text goes through `typed.printable` and into a `Text`, never into markup.
"""
