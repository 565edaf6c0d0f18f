"""What differs between two trees, and whether one is monotonic."""
