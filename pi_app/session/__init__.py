"""The open game: its command queue, setting one up, past games and the automatic player."""
