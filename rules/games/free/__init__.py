"""Measuring, and no rules."""
