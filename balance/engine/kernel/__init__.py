"""The loop that plays every game. The same source runs compiled, and as plain Python under --no-jit."""
