"""The phases that games share: deployment, the roll-off and movement."""
