"""Saving pictures, films and recordings. None of this needs a display."""
