"""From pictures to the places of pieces."""
