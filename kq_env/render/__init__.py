"""A game as words, text or pixels."""
