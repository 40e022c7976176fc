"""What is on show, and all that can be done to it. Nothing here draws."""
