"""An operator's work: serving from a data folder, exporting, backing up, archiving and reindexing.

May import every package but `referee_cli`.
"""
