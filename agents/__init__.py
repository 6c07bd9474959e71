"""The stock bots, one folder per game."""
