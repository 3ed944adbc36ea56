"""The logical size of a game's picture."""
