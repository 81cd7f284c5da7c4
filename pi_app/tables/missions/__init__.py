"""A free game's missions: their markers, zones, terrain and scoring."""
