"""The engine for kernel smoothers, local polynomials, loess and nearest neighbours."""
