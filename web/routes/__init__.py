"""The blueprints. Each is handed the one small service that it needs."""
