"""The screen on which a task is built: its world, its robot, its fitness and its run."""
