"""The routes that set up a table, its armies and the camera."""
