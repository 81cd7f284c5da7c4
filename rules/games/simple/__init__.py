"""Revenant's Simple Wargame. Rules are numbered S1 to S24, as in docs/simple.md."""
