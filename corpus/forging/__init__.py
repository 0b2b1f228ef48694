"""Alters honest evidence, as one who holds the referee's key could. Of the product, it imports `referee.v1`.

Nothing here alters prose alone: a verdict must not depend on it.
"""
