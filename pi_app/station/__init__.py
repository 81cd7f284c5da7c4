"""The club station: visitors, their seats, and what the owner can change."""
