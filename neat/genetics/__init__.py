"""Genomes, how their genes are stored, and the networks that they describe."""
