"""The lens, the camera's pose, and the way from pixels to the table and back. Lengths are inches."""
