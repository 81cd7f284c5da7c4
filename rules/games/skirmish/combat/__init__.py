"""Shots and hand-to-hand, each settled by a contest of cards."""
