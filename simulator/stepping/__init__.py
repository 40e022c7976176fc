"""Many bouts that are stepped together, so that Python can run between the two halves of each tick."""
