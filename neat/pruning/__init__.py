"""Removing nodes and links: when to do so during a run, and how to minimize a finished genome."""
