"""A scenario's arenas in the form that compiled code lays out its bouts from."""
