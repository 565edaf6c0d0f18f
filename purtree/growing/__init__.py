"""TreeGenerate, and its recipes."""
