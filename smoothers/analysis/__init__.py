"""The numbers behind the page's panels, in the user's units.

Where a function takes or gives `rows`, they are places in `sample.x`, which is sorted.
"""

from smoothers._arrays import Floats, Ints
from smoothers._cache import cached, cached_property
from smoothers._pauses import pause, pausing_for
from smoothers.analysis.binned import BinnedMeans, binned_means
from smoothers.analysis.fits import fit_scores, quick_fit, recent_fit, relearnt
from smoothers.analysis.grids import extreme_rows, points_across
from smoothers.analysis.kernel import EquivalentKernel, edge_zones
from smoothers.analysis.matrix import leverage_at, smoother_matrix, weights_in_fit
from smoothers.analysis.peaks import Turn, could_be_level, significance_map, turns
from smoothers.analysis.residuals import (
    ResidualChecks,
    check_residuals,
    noise_sd,
    normal_quantiles,
    share_explained,
)
from smoothers.analysis.risk import HeldOut, held_out_curve, lowest_risk, risk_curve
from smoothers.analysis.smoothing import matching_df, nearest_df, searched_curve, smoothing_scale
from smoothers.analysis.tracks import Tracks, subject_count, subject_tracks
from smoothers.analysis.truth import (
    FRESH_SAMPLES,
    BiasVariance,
    Experiment,
    Risk,
    pilot_experiment,
)
from smoothers.inference.linear_fit import Scores

__all__ = [
    "FRESH_SAMPLES",
    "BiasVariance",
    "BinnedMeans",
    "EquivalentKernel",
    "Experiment",
    "Floats",
    "HeldOut",
    "Ints",
    "ResidualChecks",
    "Risk",
    "Scores",
    "Tracks",
    "Turn",
    "binned_means",
    "cached",
    "cached_property",
    "check_residuals",
    "could_be_level",
    "edge_zones",
    "extreme_rows",
    "fit_scores",
    "held_out_curve",
    "leverage_at",
    "lowest_risk",
    "matching_df",
    "nearest_df",
    "noise_sd",
    "normal_quantiles",
    "pause",
    "pausing_for",
    "pilot_experiment",
    "points_across",
    "quick_fit",
    "recent_fit",
    "relearnt",
    "risk_curve",
    "searched_curve",
    "share_explained",
    "significance_map",
    "smoother_matrix",
    "smoothing_scale",
    "subject_count",
    "subject_tracks",
    "turns",
    "weights_in_fit",
]
