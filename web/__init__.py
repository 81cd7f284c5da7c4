"""The dashboard: Flask blueprints and the page. It knows no particular game."""
