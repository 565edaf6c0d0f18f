"""`fit`, and its steps."""
