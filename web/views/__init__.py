"""What goes to a page, made from the application's state."""
