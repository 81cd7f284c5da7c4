"""Photos of the table for battle reports, taken only if the owner allows it."""
