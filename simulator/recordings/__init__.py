"""Bouts that are kept tick by tick, so that they can be replayed, edited and saved."""
