"""Cameras, buttons, power and the watchdog."""
