"""Sums over all rows (df, RSS, LOOCV) without a visit to every row.

Where the fit is smooth across a node of the tree, it is read at a few points, interpolated, and
summed over the node's proxies. A node whose estimated error is too large is split, down to its
own rows if need be. Small samples are always read in full.
"""

from dataclasses import dataclass

import numpy as np
from numpy.polynomial.chebyshev import chebval

from smoothers._arrays import Floats, Ints, ranges
from smoothers._cache import cached_property
from smoothers._engines.engine import Engine
from smoothers._engines.indexed import IndexedSample
from smoothers._engines.sums.exact import exact_sums
from smoothers._engines.sums.interpolated import Nodes, probes
from smoothers._engines.sums.partial import PartialSums, Values
from smoothers._engines.tree import BLOCK, Summand
from smoothers._pauses import pause

EXACT_UP_TO = 1000  # Distinct x.


@dataclass(frozen=True)
class RowSums:
    engine: Engine
    sample: IndexedSample
    partial: PartialSums
    nodes: Ints
    node_series: Floats
    places: Ints
    exact_fits: Floats

    @cached_property
    def df(self) -> float:
        return float(self.partial.df.sum())

    @cached_property
    def rss(self) -> float:
        return max(float(self.partial.rss.sum()), 0.0)

    @cached_property
    def norm(self) -> float:
        return float(self.partial.norm.sum())

    @property
    def residual_df(self) -> float:
        return self.sample.n - 2 * self.df + self.norm

    @property
    def loocv(self) -> float:
        rows = self.sample.n - len(self.sample.design.isolated)
        return max(float(self.partial.press.sum()), 0.0) / rows

    @property
    def gcv(self) -> float:
        spare = 1 - self.df / self.sample.n
        return self.rss / self.sample.n / spare**2 if spare > 1e-7 else np.inf

    def fitted(self, rows: Ints | None = None) -> Floats:
        """The centred fit at some or all of the sorted rows: interpolated, so quick."""
        design, tree = self.sample.design, self.sample.design.tree
        wanted = np.arange(len(design))
        if rows is not None:
            wanted = np.searchsorted(design.starts, rows, side="right") - 1 if design.tied else rows
        fits = np.empty(len(wanted))
        start, stop = (np.searchsorted(wanted, self.places, side) for side in ("left", "right"))
        fits[ranges(start, stop)] = np.repeat(self.exact_fits, stop - start)
        extents = np.searchsorted(wanted, np.transpose(tree.extent(self.nodes)))
        for node, (start, stop), series in zip(self.nodes, extents, self.node_series, strict=True):
            fits[start:stop] = chebval(tree.unit(node, design.x[wanted[start:stop]]), series)
        return fits if rows is not None else design.per_row(fits)


def sum_over_rows(
    engine: Engine,
    sample: IndexedSample,
    with_norm: bool = True,
    response: Summand | None = None,
    unseen_noise: float = 0,
) -> RowSums:
    """`response` is for an engine on other weights; `unseen_noise` for y that lacks its noise."""
    response = response or sample.response
    tree = sample.design.tree
    nodes, places = np.zeros(0, np.intp), np.arange(min(tree.size, EXACT_UP_TO))
    if tree.size > EXACT_UP_TO:
        tree.tables([*sample.powers, *sample.powers_weighted_twice, sample.count])
        nodes, places = _descend(engine, sample, np.array([1]))
    found: list[PartialSums] = []
    fits: list[tuple[Ints, Floats, Ints, Floats]] = []
    while len(nodes) or len(places):
        pause()
        at = probes(sample.design, nodes)
        probed, direct = _evaluate(engine, sample, at, places, response, with_norm)
        if len(places):
            found.append(exact_sums(engine, sample, places, direct))
        splits, series = np.zeros(0, np.intp), probed.fit
        if len(nodes):
            trial = Nodes(sample, nodes, at, probed)
            series = trial.fit_series
            rss = sample.n * unseen_noise + sum(done.rss.sum() for done in found)
            df = sum(done.df.sum() for done in found)
            splits = trial.halvings(engine.smoothness, rss, df, sum(len(kept[0]) for kept in fits))
            splits = np.minimum(splits, tree.level(nodes))
            found.append(PartialSums(*(column[splits == 0] for column in trial.partial)))
        fits.append((nodes[splits == 0], series[splits == 0], places, direct.fit))
        failed, descendants = nodes[splits > 0], 2 ** splits[splits > 0]
        children = ranges(failed * descendants, (failed + 1) * descendants)
        nodes, places = _descend(engine, sample, children)
    partial = PartialSums(*map(np.concatenate, zip(*found, strict=True)))
    return RowSums(engine, sample, partial, *map(np.concatenate, zip(*fits, strict=True)))


def _descend(engine: Engine, sample: IndexedSample, nodes: Ints) -> tuple[Ints, Ints]:
    """The largest nodes under these that are worth interpolating, and the x left over."""
    if not len(nodes):
        return nodes, nodes
    tree = sample.design.tree
    widest = min(engine.smoothness.width, sample.design.bulk[1] - sample.design.bulk[0])
    # A dozen partial sums at least, so that they show how the noise varies along x.
    fullest = min(engine.smoothness.rows, sample.n / 12)
    fine, small = [nodes[:0]], []
    while len(nodes):
        small.append(nodes[nodes >= len(tree.left)])
        nodes = nodes[nodes < len(tree.left)]
        start, stop = tree.extent(nodes)
        rows = sample.design.starts[stop] - sample.design.starts[start]
        fits = (tree.width[nodes] <= widest) & (rows <= fullest) & (stop - start > BLOCK)
        fine.append(nodes[fits])
        fits |= rows == 0
        nodes = (2 * nodes[~fits, None] + [0, 1]).ravel()
    return np.concatenate(fine), ranges(*tree.extent(np.concatenate(small)))


def _evaluate(
    engine: Engine,
    sample: IndexedSample,
    at: Ints,
    places: Ints,
    response: Summand,
    with_norm: bool,
) -> tuple[Values, Values]:
    points, back = np.unique(sample.design.x[np.append(at, places)], return_inverse=True)
    main = engine.evaluate(points, [response], [sample.weight_squared] if with_norm else [])
    twin = engine.for_loocv
    cv = main if twin is engine else twin.evaluate(points, [response])
    norm = main.squares.sum(axis=0)
    table = np.array([main.sums[0], main.own, norm, cv.sums[0], cv.own, main.lowered])[:, back]
    probed = table[:, : at.size].reshape(len(table), *at.shape)
    return Values(*probed), Values(*table[:, at.size :])
