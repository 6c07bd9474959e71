"""The `search` agent: its parameters, and the memory and code that a table sets aside for it."""
