"""Plug-ins in the lab: defining them, loading them, sending them to other processes, and noticing changes."""
