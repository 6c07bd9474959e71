"""One module per question that a command asks, and what they share."""
