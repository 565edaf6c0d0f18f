"""Cutting a tree back: tree in, tree out."""
