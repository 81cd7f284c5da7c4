"""Dice, cards, odds and re-rolls."""
