"""Looking back on a game: its replay, its report and its log."""
