"""Plays the game as a player gets it, with no debug keys."""

from pathlib import Path

import sparklight as sl

TITLE = "Untitled"

if __name__ == "__main__":
    sl.play(Path(__file__).parent, title=TITLE)
