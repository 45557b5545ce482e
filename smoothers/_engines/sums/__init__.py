"""Sums over all rows, from which df, σ̂ and the scores are made."""
