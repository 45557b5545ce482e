"""Sums over all rows (df, RSS, LOOCV) without a visit to every row.

Where the fit is smooth across a node of the tree, it is read at a few points, interpolated, and
summed over the node's proxies. A node whose estimated error is too large is split, down to its
own rows if need be. Small samples are always read in full.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.polynomial.chebyshev import chebpts2, chebval, chebvander

from smoothers.arrays import Floats, Ints, ranges
from smoothers.engine import Engine
from smoothers.sample import Powers, Sample
from smoothers.tree import PROXIES, Load, Tree

EXACT_UP_TO = 1000  # Distinct x.
_TOLERANCE = 2e-5
_PROBES = chebpts2(7)
_TO_SERIES = np.linalg.inv(chebvander(_PROBES, len(_PROBES) - 1)).T
_TO_PROXIES = _TO_SERIES @ chebvander(PROXIES, len(_PROBES) - 1).T
_SHORTCUT_FAILS = 1e-4  # With 1 − Sᵢᵢ below this, rᵢ / (1 − Sᵢᵢ) is mostly rounding error.


class Values(NamedTuple):
    """The fit at some points. Leverages are per unit of a row's weight."""

    fit: Floats
    leverage: Floats
    norm: Floats  # ‖l‖²
    cv_fit: Floats
    cv_leverage: Floats
    lowered: Floats


class Pieces(NamedTuple):
    """Sums over stretches of rows: one entry per node or site."""

    first_site: Ints
    rows: Floats
    df: Floats
    norm: Floats  # Its share of tr SᵀS.
    rss: Floats
    press: Floats  # Squared leave-one-out errors, apart from those of isolated rows.
    lowered: Floats
    unpredicted: Floats


@dataclass(frozen=True)
class Survey:
    engine: Engine
    sample: Sample
    pieces: Pieces
    nodes: Ints
    node_fits: Floats
    sites: Ints
    site_fits: Floats

    @cached_property
    def df(self) -> float:
        return float(self.pieces.df.sum())

    @cached_property
    def rss(self) -> float:
        return max(float(self.pieces.rss.sum()), 0.0)

    @cached_property
    def norm(self) -> float:
        return float(self.pieces.norm.sum())

    @property
    def residual_df(self) -> float:
        return self.sample.n - 2 * self.df + self.norm

    @property
    def loocv(self) -> float:
        rows = self.sample.n - len(self.sample.sites.isolated)
        return max(float(self.pieces.press.sum()), 0.0) / rows

    @property
    def gcv(self) -> float:
        spare = 1 - self.df / self.sample.n
        return self.rss / self.sample.n / spare**2 if spare > 1e-7 else np.inf

    def fitted(self) -> Floats:
        """The centred fit at every sorted row, as interpolated: quick, and good for residuals."""
        sites, tree = self.sample.sites, self.sample.sites.tree
        fits = np.empty(len(sites))
        fits[self.sites] = self.site_fits
        for start, stop, probed in zip(*tree.extent(self.nodes), self.node_fits, strict=True):
            x = sites.x[start:stop]
            fits[start:stop] = chebval((x - x[0]) * (2 / (x[-1] - x[0])) - 1, probed @ _TO_SERIES)
        return sites.per_row(fits)


def survey(
    engine: Engine,
    sample: Sample,
    with_norm: bool = True,
    response: Load | None = None,
    unseen_noise: float = 0,
) -> Survey:
    """`response` is for an engine on other weights; `unseen_noise` for y that lacks its noise."""
    response = response or sample.response
    tree = sample.sites.tree
    nodes, sites = np.zeros(0, np.intp), np.arange(min(tree.size, EXACT_UP_TO))
    if tree.size > EXACT_UP_TO:
        tree.tables([*sample.powers, *sample.powers_weighted_twice, sample.count])
        nodes, sites = _descend(engine, sample, np.array([1]))
    found: list[Pieces] = []
    fits: list[tuple[Ints, Floats, Ints, Floats]] = []
    while len(nodes) or len(sites):
        probed, direct = _read(engine, sample, nodes, sites, response, with_norm)
        if len(sites):
            found.append(_site_pieces(engine, sample, sites, direct))
        splits = np.zeros(0, np.intp)
        if len(nodes):
            pieces, splits = _node_pieces(sample, nodes, probed, found, unseen_noise)
            found.append(Pieces(*(column[splits == 0] for column in pieces)))
        fits.append((nodes[splits == 0], probed.fit[splits == 0], sites, direct.fit))
        children = ranges(nodes << splits, (nodes + (splits > 0)) << splits)
        nodes, sites = _descend(engine, sample, children)
    pieces = Pieces(*map(np.concatenate, zip(*found, strict=True)))
    return Survey(engine, sample, pieces, *map(np.concatenate, zip(*fits, strict=True)))


def _rows_in(sample: Sample, nodes: Ints) -> Ints:
    start, stop = sample.sites.tree.extent(nodes)
    return sample.sites.starts[stop] - sample.sites.starts[start]


def _descend(engine: Engine, sample: Sample, nodes: Ints) -> tuple[Ints, Ints]:
    """The largest nodes under these that are worth interpolating, and the sites left over."""
    if not len(nodes):
        return nodes, nodes
    tree, (widest, fullest) = sample.sites.tree, engine.grain
    widest = min(widest, sample.sites.bulk[1] - sample.sites.bulk[0])
    fullest = min(fullest, sample.n / 12)  # So that the pieces show how the noise varies.
    fine, small = [nodes[:0]], []
    while len(nodes):
        small.append(nodes[nodes >= len(tree.left)])
        nodes = nodes[nodes < len(tree.left)]
        rows = _rows_in(sample, nodes)
        fits = (tree.width[nodes] <= widest) & (rows <= fullest)
        fine.append(nodes[fits & (rows > 0)])
        nodes = (2 * nodes[~fits, None] + [0, 1]).ravel()
    return np.concatenate(fine), ranges(*tree.extent(np.concatenate(small)))


def _read(
    engine: Engine, sample: Sample, nodes: Ints, sites: Ints, response: Load, with_norm: bool
) -> tuple[Values, Values]:
    probes = sample.sites.tree.spread(nodes, _PROBES)
    points, back = np.unique(np.r_[probes.ravel(), sample.sites.x[sites]], return_inverse=True)
    main = engine.read(points, [response], [sample.weight_squared] * with_norm)
    twin = engine.for_loocv
    cv = main if twin is engine else twin.read(points, [response])
    norm = main.squares.sum(axis=0)
    table = np.array([main.sums[0], main.own, norm, cv.sums[0], cv.own, main.lowered])[:, back]
    probed = table[:, : probes.size].reshape(len(table), *probes.shape)
    return Values(*probed), Values(*table[:, probes.size :])


def _site_pieces(engine: Engine, sample: Sample, sites: Ints, values: Values) -> Pieces:
    rows, weight = sample.count.values[sites], sample.weight.values[sites]
    mean, within = sample.site_means[sites], sample.site_spread[sites]
    rss = within + weight * (mean - values.fit) ** 2
    spare = 1 - weight / rows * values.cv_leverage
    press = (within + weight * (mean - values.cv_fit) ** 2) / np.maximum(spare, 1e-12) ** 2
    if sample.weighted and sample.sites.tied:
        press = _press_by_row(sample, sites, values)
    isolated = np.isin(sites, sample.sites.isolated, kind="sort")
    refit = (spare < _SHORTCUT_FAILS) & (rows == 1) & ~isolated
    unpredicted = np.zeros(len(sites))
    if refit.any():
        press[refit], unpredicted[refit] = refitted_press(engine, sample, sites[refit])
    press[isolated] = 0
    df, lowered = weight * values.leverage, rows * values.lowered
    return Pieces(sites, rows, df, rows * values.norm, rss, press, lowered, unpredicted)


def _press_by_row(sample: Sample, sites: Ints, values: Values) -> Floats:
    """Tied rows of unequal weight differ in leverage, so cannot be pooled."""
    start, stop = sample.sites.starts[sites], sample.sites.starts[sites + 1]
    rows, site = ranges(start, stop), np.repeat(np.arange(len(sites)), stop - start)
    weights = sample.weights[rows]
    spare = np.maximum(1 - weights * values.cv_leverage[site], 1e-12)
    errors = (sample.centred_y[rows] - values.cv_fit[site]) / spare
    return np.bincount(site, weights * errors**2).astype(float)


def refitted_press(engine: Engine, sample: Sample, sites: Ints) -> tuple[Floats, Floats]:
    """The weighted squared error of a refit without each lone row, and whether it found nothing.

    A row that nothing predicts costs what guessing another row's y would, so that no bandwidth
    wins by leaving rows unpredicted.
    """
    y = sample.site_means[sites]
    errors = (y - engine.for_loocv.left_out(sites, sample.response)) ** 2
    unpredicted = np.isnan(errors)
    errors[unpredicted] = (y[unpredicted] - sample.centred_mean) ** 2 + sample.variance
    return sample.weight.values[sites] * errors, unpredicted * 1.0


def _proxy_amounts(tree: Tree, nodes: Ints, powers: Powers) -> list[Floats]:
    return [table[tree.slot[nodes]] for table in tree.tables(powers)]


def _squares(amounts: list[Floats], fit: Floats) -> Floats:
    total, times_y, times_y_squared = amounts
    return times_y_squared - fit * (2 * times_y - fit * total)


def _node_pieces(
    sample: Sample, nodes: Ints, probed: Values, found: list[Pieces], unseen_noise: float
) -> tuple[Pieces, Ints]:
    """Each node's sums, and how many times it must be halved before they can be trusted."""
    tree = sample.sites.tree
    heaviest = sample.heaviest_weight
    # Gaps, lowered degrees and high leverage make the fit jump about between the probes.
    wild = ~(heaviest * probed.leverage < 0.25).all(axis=1) | probed.lowered.any(axis=1)
    wild |= np.isnan(probed.cv_fit).any(axis=1)
    probed = Values(*np.where(wild[:, None], 0, probed))
    at = Values(*(np.array(probed) @ _TO_PROXIES))
    amounts = _proxy_amounts(tree, nodes, sample.powers)
    count = tree.tables([sample.count])[0][tree.slot[nodes]]
    rows, df = count.sum(axis=1), np.vecdot(amounts[0], at.leverage)
    rss, cv_squares = _squares(amounts, at.fit).sum(axis=1), _squares(amounts, at.cv_fit)
    typical_weight = np.ones(len(nodes))
    if sample.weighted:
        twice = _squares(_proxy_amounts(tree, nodes, sample.powers_weighted_twice), at.cv_fit)
        ratio = twice.sum(axis=1) / np.maximum(cv_squares.sum(axis=1), 1e-300)
        typical_weight = np.clip(ratio, 0, heaviest)
        wild |= heaviest * probed.leverage.max(axis=1) > 0.01
    press = (cv_squares / (1 - typical_weight[:, None] * at.cv_leverage) ** 2).sum(axis=1)
    none = np.zeros(len(nodes))
    pieces = Pieces(
        tree.extent(nodes)[0], rows, df, np.vecdot(count, at.norm), rss, press, none, none
    )

    all_rss = rss[~wild].sum() + sum(done.rss.sum() for done in found)
    all_df = df.sum() + sum(done.df.sum() for done in found)
    # Scores of neighbouring smoothings differ by about df / n, which must stay visible.
    tolerance = min(_TOLERANCE, 0.1 * max(all_df, 1) / sample.n)
    allowed = tolerance * max(
        all_rss + sample.n * unseen_noise, 1e-9 * sample.n * sample.variance, 1e-290
    )
    share = np.maximum(rows, 1) / sample.n
    fit_error, leverage_error = (
        _interpolation_error(probed.fit),
        _interpolation_error(probed.leverage),
    )
    weight = amounts[0].sum(axis=1)
    misfit = np.abs(amounts[1] - amounts[0] * at.fit).sum(axis=1)
    # Errors of either sign add up as a root of squares; the square of the error only adds.
    excess = np.maximum.reduce(
        [
            (_K1 * fit_error * misfit + _K2 * leverage_error * np.abs(rss))
            / (allowed * share**0.5),
            _K3 * weight * fit_error**2 / (allowed * share),
            _K4 * weight * leverage_error / (max(all_df, 1) * share**0.5),
        ]
    )
    splits = np.ceil(np.log2(np.clip(excess, 1, 1e3)) / 2.5).astype(np.intp)
    return pieces, np.minimum(np.maximum(splits, wild), tree.levels + 1 - np.frexp(nodes)[1])


def _interpolation_error(probed: Floats) -> Floats:
    return np.hypot(*(probed @ _TO_SERIES[:, -2:]).T)


_K1, _K2, _K3, _K4 = 0.5, 1.0, 1.0, 1000.0
