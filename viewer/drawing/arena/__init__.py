"""Drawing the arena, with its walls, lights and robots."""
