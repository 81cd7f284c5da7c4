"""A camera with no hardware: it draws a table, for the real tracker to read."""
