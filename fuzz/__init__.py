"""Gives the parsers damaged copies of good input. Each must be read, or refused with a clear error.

Development code, for Linux: it may import any package of the project, and only tests import it.
"""
