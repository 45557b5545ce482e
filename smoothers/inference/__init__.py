"""How sure a fit is: the noise, its dependence and outliers, and the bands that follow."""
