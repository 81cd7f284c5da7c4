"""Finding and reading tags."""
