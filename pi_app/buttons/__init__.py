"""Three buttons that can play a whole game."""
