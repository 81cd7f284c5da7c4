"""Shooting, charging and fighting, and their casualties."""
