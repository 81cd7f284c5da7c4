"""The one error that players are meant to read."""


class TablesightError(Exception):
    """Something a player can put right. The message names the cause and the remedy."""
