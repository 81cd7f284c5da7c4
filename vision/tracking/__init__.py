"""Changes on the table, and which observation is which piece."""
