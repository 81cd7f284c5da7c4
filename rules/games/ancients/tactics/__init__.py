"""How the automatic player moves an army of trays."""
