"""The `tablesight` command. `commands.py` declares each command, and a module of its own carries it out."""
