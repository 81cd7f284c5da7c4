"""The one error that players are meant to read."""

import re

# The folders before one of Tablesight's own files, where a message names it, and those of any other absolute path.
_FOLDERS = re.compile(
    r"(?:^|(?<=: )|(?<=saved to ))(?!Nothing was)[^:\"\n]*/(?=[^/:\"]+\.(?:toml|json|sqlite3|ya?ml|xml)\b)"
    r"|(?:^|(?<=[\s'(]))/(?:[^/\s:\"]+/)+"
)


class TablesightError(Exception):
    """Something a player can put right. The message names the cause and the remedy."""


def without_folders(error: object) -> str:
    """A message for a page, which names a file but not where the server keeps it."""
    return _FOLDERS.sub("", str(error))
