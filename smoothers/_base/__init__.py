"""What a method declares: its engine, the scale of its smoothing, and its other settings."""
