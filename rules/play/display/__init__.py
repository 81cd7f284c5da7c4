"""What a game shows and asks, as data: marks, rows and questions."""
