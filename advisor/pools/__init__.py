"""Pools built from a description: grids, mixtures and the simulated labs."""
