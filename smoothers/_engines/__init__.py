"""Engines: quick and exact sums against a smoother's weights. Nothing here is public."""
