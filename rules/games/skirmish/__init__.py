"""Card Skirmish: house rules for John Lambshead's One-Hour Skirmish Wargames. The rulings are in docs/skirmish.md."""
