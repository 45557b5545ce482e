"""Slow, obvious versions of the smoothers, sharing no code with them."""

import numpy as np
from scipy.integrate import quad_vec
from scipy.interpolate import BSpline

from smoothers import KNearest, LocalPolynomial, Loess, SmoothingSpline

PROFILES = {
    "uniform": lambda u: 1.0 * (u <= 1),
    "triangular": lambda u: (1 - u) * (u < 1),
    "epanechnikov": lambda u: (1 - u**2) * (u < 1),
    "biweight": lambda u: (1 - u**2) ** 2 * (u < 1),
    "triweight": lambda u: (1 - u**2) ** 3 * (u < 1),
    "tricube": lambda u: (1 - u**3) ** 3 * (u < 1),
    "cosine": lambda u: np.cos(np.pi * u / 2) * (u < 1),
    "gaussian": lambda u: np.exp(-(u**2) / 2),
}


def every_smoother(bandwidth=0.25, span=0.4, k=9, spar=0.7):
    local = [LocalPolynomial(bandwidth, p, kernel) for kernel in PROFILES for p in range(4)]
    loess = [Loess(span, p, kernel) for kernel in PROFILES for p in range(4)]
    return [*local, *loess, KNearest(k), SmoothingSpline(spar)]


def local_weights(smoother, x, w, x0, derivative=0):
    distance = np.abs(x - x0)
    if isinstance(smoother, KNearest):
        edge = np.sort(distance)[smoother.k - 1]
        inside, tied = distance < edge, distance == edge
        share = w * (inside + tied * (smoother.k - inside.sum()) / tied.sum())
        return share / share.sum()
    if isinstance(smoother, Loess):
        count = min(len(x), int(len(x) * smoother.span + 1e-5))
        h = np.sort(distance)[count - 1] * max(smoother.span, 1) ** 0.5
    else:
        h = smoother.bandwidth
    root = np.sqrt(w * PROFILES[smoother.kernel](distance / h))
    degree = min(smoother.degree, len(np.unique(x[root > 0])) - 1)
    design = root[:, None] * np.vander((x - x0) / h, degree + 1, increasing=True)
    norms = np.linalg.norm(design, axis=0)
    return np.linalg.pinv(design / norms)[derivative] * root / norms[derivative] / h**derivative


def spline_matrix(knots, lam, x, w, at):
    """The spline's weights at points within the data. `lam` multiplies ∫ f″² beside Σ w r²."""
    basis = BSpline(np.pad(knots, 3, mode="edge"), np.eye(len(knots) + 2), 3)
    penalty, _ = quad_vec(
        lambda t: np.outer(basis(t, 2), basis(t, 2)), knots[0], knots[-1], points=knots[1:-1]
    )
    design = basis(x)
    return basis(at) @ np.linalg.solve(design.T * w @ design + lam * penalty, design.T * w)


def matrix(smoother, sample, x, w, at):
    """One row of weights per point. Splines must have a knot at every distinct x."""
    if isinstance(smoother, SmoothingSpline):
        return spline_matrix(np.unique(x), smoother.fit(sample).details["λ"] * len(x), x, w, at)
    return np.array([local_weights(smoother, x, w, x0) for x0 in at])
