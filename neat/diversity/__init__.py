"""Novelty search and MAP-Elites, which look for many different behaviours instead of for fitness alone."""
