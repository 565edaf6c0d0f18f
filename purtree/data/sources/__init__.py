"""Where rows come from: frames, arrays and files."""
