"""What is wrong with a picture, and what to do about it."""
