"""What a game and an agent are, and how they are compiled and played. It knows no game."""
