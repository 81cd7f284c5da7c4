"""What every game shares: the loop, dice, overrides, counting control, planning moves and the automatic player."""
