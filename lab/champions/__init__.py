"""Champion files. The JSON files here are the bundled champions."""
