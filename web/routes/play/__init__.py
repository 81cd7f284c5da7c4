"""The routes that a game is played and looked back on through."""
