"""What a link holds, and the data and the fit that follow from it."""
