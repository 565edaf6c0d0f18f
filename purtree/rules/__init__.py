"""The rule language: write a tree down, and read it back."""
