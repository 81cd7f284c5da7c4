"""The routes of a club's station: the big screen, visitors, signing in and the owner's page."""
