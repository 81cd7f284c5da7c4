"""Shooting, charges and melee."""
