"""The data that the viewer shows: bouts, brains and the history of a run. Nothing here draws."""
