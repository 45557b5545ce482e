"""Centile curves beside quantreg's, and the tails of the prediction band, on real data."""
