"""Table files and what is made of them: layouts, armies, missions and the set-up wizard."""
