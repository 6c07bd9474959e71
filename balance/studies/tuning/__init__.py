"""The parts of `tune`: what it aims at, the search, and the confirmation."""
