"""Measuring a tree on rows."""
