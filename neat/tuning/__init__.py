"""Improving weights while the structure stays as it is."""
