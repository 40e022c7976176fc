"""The state of an open window, and the threads and processes that work for it. Nothing here draws."""
