"""What a game supplies to the measuring screens: its rule of sight, and its questions about a unit."""
