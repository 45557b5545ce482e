"""The engine for the cubic smoothing spline."""
