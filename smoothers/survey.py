"""Sums over all rows (df, RSS, LOOCV) without a visit to every row.

Where the fit is smooth across a node of the tree, it is read at a few points, interpolated, and
summed over the node's proxies. A node whose estimated error is too large is split, down to its
own rows if need be. Small samples are always read in full.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.polynomial.chebyshev import chebval

from smoothers.arrays import Floats, Ints, ranges
from smoothers.engine import Engine
from smoothers.pieces import Pieces, Values
from smoothers.pieces.exact import site_pieces
from smoothers.pieces.interpolated import Nodes, probes
from smoothers.sample import Sample
from smoothers.tree import BLOCK, Load

EXACT_UP_TO = 1000  # Distinct x.


@dataclass(frozen=True)
class Survey:
    engine: Engine
    sample: Sample
    pieces: Pieces
    nodes: Ints
    node_series: Floats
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

    def fitted(self, rows: Ints | None = None) -> Floats:
        """The centred fit at some or all of the sorted rows: interpolated, so quick."""
        sites, tree = self.sample.sites, self.sample.sites.tree
        wanted = np.arange(len(sites))
        if rows is not None:
            wanted = np.searchsorted(sites.starts, rows, side="right") - 1 if sites.tied else rows
        fits = np.empty(len(wanted))
        start, stop = (np.searchsorted(wanted, self.sites, side) for side in ("left", "right"))
        fits[ranges(start, stop)] = np.repeat(self.site_fits, stop - start)
        extents = np.searchsorted(wanted, np.transpose(tree.extent(self.nodes)))
        for node, (start, stop), series in zip(self.nodes, extents, self.node_series, strict=True):
            fits[start:stop] = chebval(tree.unit(node, sites.x[wanted[start:stop]]), series)
        return fits if rows is not None else sites.per_row(fits)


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
        at = probes(sample.sites, nodes)
        probed, direct = _read(engine, sample, at, sites, response, with_norm)
        if len(sites):
            found.append(site_pieces(engine, sample, sites, direct))
        splits, series = np.zeros(0, np.intp), probed.fit
        if len(nodes):
            trial = Nodes(sample, nodes, at, probed)
            series = trial.fit_series
            rss = sample.n * unseen_noise + sum(done.rss.sum() for done in found)
            df = sum(done.df.sum() for done in found)
            splits = trial.halvings(engine.grain, rss, df, sum(len(kept[0]) for kept in fits))
            splits = np.minimum(splits, tree.level(nodes))
            found.append(Pieces(*(column[splits == 0] for column in trial.pieces)))
        fits.append((nodes[splits == 0], series[splits == 0], sites, direct.fit))
        children = ranges(nodes << splits, (nodes + (splits > 0)) << splits)
        nodes, sites = _descend(engine, sample, children)
    pieces = Pieces(*map(np.concatenate, zip(*found, strict=True)))
    return Survey(engine, sample, pieces, *map(np.concatenate, zip(*fits, strict=True)))


def _descend(engine: Engine, sample: Sample, nodes: Ints) -> tuple[Ints, Ints]:
    """The largest nodes under these that are worth interpolating, and the sites left over."""
    if not len(nodes):
        return nodes, nodes
    tree = sample.sites.tree
    widest = min(engine.grain.width, sample.sites.bulk[1] - sample.sites.bulk[0])
    fullest = min(engine.grain.rows, sample.n / 12)  # So that the pieces show how the noise varies.
    fine, small = [nodes[:0]], []
    while len(nodes):
        small.append(nodes[nodes >= len(tree.left)])
        nodes = nodes[nodes < len(tree.left)]
        start, stop = tree.extent(nodes)
        rows = sample.sites.starts[stop] - sample.sites.starts[start]
        fits = (tree.width[nodes] <= widest) & (rows <= fullest) & (stop - start > BLOCK)
        fine.append(nodes[fits])
        fits |= rows == 0
        nodes = (2 * nodes[~fits, None] + [0, 1]).ravel()
    return np.concatenate(fine), ranges(*tree.extent(np.concatenate(small)))


def _read(
    engine: Engine, sample: Sample, at: Ints, sites: Ints, response: Load, with_norm: bool
) -> tuple[Values, Values]:
    points, back = np.unique(sample.sites.x[np.append(at, sites)], return_inverse=True)
    main = engine.read(points, [response], [sample.weight_squared] * with_norm)
    twin = engine.for_loocv
    cv = main if twin is engine else twin.read(points, [response])
    norm = main.squares.sum(axis=0)
    table = np.array([main.sums[0], main.own, norm, cv.sums[0], cv.own, main.lowered])[:, back]
    probed = table[:, : at.size].reshape(len(table), *at.shape)
    return Values(*probed), Values(*table[:, at.size :])
