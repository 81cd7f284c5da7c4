"""What stands behind the set-up wizard and the page that calibrates the lens."""
