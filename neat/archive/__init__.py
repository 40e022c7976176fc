"""What a search for diversity remembers: the behaviours so far, their novelty, and the map of elites."""
