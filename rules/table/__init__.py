"""The table and the facts about it. Every length is in inches, every heading in degrees from +x."""
