"""The package's own error, since it stands alone."""


class CalibrationError(Exception):
    """The lens or the anchors cannot give a pose. The message names the cause and the remedy."""
