"""Evolution that is saved in a folder, and reading such a folder."""
