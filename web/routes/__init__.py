"""The HTTP routes. Each module makes one blueprint, from the services that it is handed."""
