"""The report of a study, and the statistics behind it."""
