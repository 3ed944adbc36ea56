"""What a game asks to be heard."""
