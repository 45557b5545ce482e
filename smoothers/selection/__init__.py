"""Choosing the amount of smoothing: the rules, their scores, and the search."""
