"""The `referee` command: `commands` parses and calls, and `output` prints. May import every other package.

The modules that `main` loads import what is slow through `commands.lazy`, or inside their functions.
"""
