"""Everything that works offline: evidence files, verification, transcripts, drawing and the dispute report.

May import the pure parts of `referee`.
"""
