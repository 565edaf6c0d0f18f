"""What differs between two trees, what holds of one, and what would change a row's outcome."""
