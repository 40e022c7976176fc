"""Moving the robots and the pucks through pymunk."""
