"""Tags, mounts and guides as a PDF at true size. Lengths here are millimetres."""
