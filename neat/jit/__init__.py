"""What compiled code is built from: decorators, a cache, four-wide numbers and random streams."""
