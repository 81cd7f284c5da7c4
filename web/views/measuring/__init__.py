"""What a player gets by tapping the map, or by asking about the table."""
