"""Plots, with Matplotlib. Each takes an `ax`, or makes one, and returns it."""

from purtree.plot.results import confusion, importances, pruning
from purtree.plot.slices import regions, steps

__all__ = ["confusion", "importances", "pruning", "regions", "steps"]
