"""A fan crossover of Warhammer 40,000 and Age of Sigmar. The rulings are in docs/crossover.md."""
