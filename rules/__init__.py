"""Everything that needs no clock, file, thread or camera."""
