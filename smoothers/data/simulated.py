"""Seeded samples from known curves on [0, 1]."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.signal import lfilter

from smoothers._arrays import Floats


class Truth(NamedTuple):
    title: str
    curve: Callable[[Floats], Floats]


def _doppler(x: Floats) -> Floats:
    return 2 * np.sqrt(np.maximum(x * (1 - x), 0)) * np.sin(2.1 * np.pi / (np.abs(x) + 0.05))


TRUTHS = {
    "sine": Truth("sin 4x", lambda x: np.sin(4 * x)),
    "line": Truth("A straight line", lambda x: 2 * x - 1),
    "wave": Truth("sin(12(x + 0.2)) / (x + 0.2)", lambda x: 12 * np.sinc(12 * (x + 0.2) / np.pi)),
    "bumps": Truth("sin³(2πx³)", lambda x: np.sin(2 * np.pi * x**3) ** 3),
    "doppler": Truth("Doppler", _doppler),
    "step": Truth("A step", lambda x: np.where(x < 0.5, -0.5, 0.5)),
}


def _with_gap(uniform: Floats) -> Floats:
    return 0.75 * uniform + np.where(uniform > 0.5, 0.25, 0)


SPREADS: dict[str, Callable[[np.random.Generator, int], Floats]] = {
    "random": lambda random, n: random.random(n),
    "even": lambda random, n: np.linspace(0, 1, n),
    "skewed": lambda random, n: random.random(n) ** 2.5,
    "gap": lambda random, n: _with_gap(random.random(n)),
}

_RHO = 0.7
# Each turns independent standard normal draws at sorted x into noise of about unit variance.
NOISES: dict[str, Callable[[Floats, Floats], Floats]] = {
    "constant": lambda x, draws: draws,
    "growing": lambda x, draws: draws * (0.2 + 1.6 * x),
    "correlated": lambda x, draws: lfilter([(1 - _RHO**2) ** 0.5], [1, -_RHO], draws),
}


def simulate(
    truth: str, n: int, noise_sd: float, spread: str, seed: int, noise: str = "constant"
) -> tuple[Floats, Floats]:
    """Sorted x on [0, 1], and y from a known curve.

    Parameters
    ----------
    truth : str
        A key of `TRUTHS`.
    n : int
        How many rows.
    noise_sd : float
        The noise's standard deviation.
    spread : str
        How x is spread, as a key of `SPREADS`.
    seed : int
        The same seed gives the same sample.
    noise : str
        The kind of noise, as a key of `NOISES`.
    """
    random = np.random.default_rng(seed)
    x = np.sort(SPREADS[spread](random, n))
    return x, TRUTHS[truth].curve(x) + noise_sd * NOISES[noise](x, random.standard_normal(n))
