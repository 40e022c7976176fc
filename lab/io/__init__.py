"""Files, folders, databases and signals. Nothing here knows about evolution."""
