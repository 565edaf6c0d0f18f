"""Changing a tree by hand: tree in, tree out."""
