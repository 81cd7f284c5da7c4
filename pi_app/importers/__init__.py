"""Army lists from other programs."""
