"""The games. Adding one adds a folder and a line to `registry`."""
