"""Work that nobody calls for: deadlines, outages, and keeping tournaments and matches in step."""
