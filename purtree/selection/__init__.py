"""Choosing among ways of making trees, by cross-validation."""
