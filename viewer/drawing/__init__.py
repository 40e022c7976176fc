"""Drawing a `Picture` on any surface, with or without a window."""
