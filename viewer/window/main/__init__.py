"""The screen that plays bouts, and what its mouse and keys do."""
