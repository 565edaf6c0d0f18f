"""What a tree gives for rows, and why."""
