"""The values: what a tree is made of."""
