"""The result objects, their reports, and their folder on disk."""
