"""The effect language: a card's text, its tree, and English made from the tree. The verbs are in `verbs`.

It knows nothing of a game in progress. Logs hold the trees, so their classes and fields keep their names.
"""
