"""Shooting and close combat, and what follows from a hit."""
