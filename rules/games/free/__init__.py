"""A tape measure and a score sheet, for games whose rules are not here."""
