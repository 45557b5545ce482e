"""Automatic fits beside mgcv's, on pairs of columns from the data sets of R packages."""
