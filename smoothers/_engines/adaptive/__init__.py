"""The engine for the adaptive spline: several penalties, averaged by how well each explains y."""
