"""Setting up a bout. Its trial alone decides its arena, the places of all things in it, and its noise."""
