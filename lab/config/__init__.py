"""The settings of a run: their model, and how they are read from YAML and written to it."""
