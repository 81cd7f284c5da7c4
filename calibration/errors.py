"""This package stands alone, so it has an error of its own."""


class CalibrationError(Exception):
    """The lens or the anchors cannot give a pose. The message names the cause and the remedy."""
