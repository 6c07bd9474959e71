"""The stock games, a folder each. A game is found by the name of its folder."""
