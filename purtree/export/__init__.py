"""A tree as SQL, as Python or as a table."""
