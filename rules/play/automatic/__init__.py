"""The automatic player, and its planning of moves."""
