"""Who is asking, what each route requires, and how often anyone may ask."""
