"""Romans and Britons, a fan variant of Neil Thomas's One-Hour Wargames. The rulings are in docs/ancients.md."""
