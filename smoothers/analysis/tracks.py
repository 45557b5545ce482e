"""The subjects of a sample, and the track that each one's rows make."""

from typing import NamedTuple

import numpy as np

from smoothers._arrays import Floats
from smoothers._cache import cached
from smoothers.sample import Sample, indexed

# More than these would only blur into one shade, and slow every redraw.
_MOST_TRACKS = 100
_MOST_POINTS = 3000


class Tracks(NamedTuple):
    """What `subject_tracks` found.

    Attributes
    ----------
    x, y : ndarray
        The tracks, end to end, each in order of x. A y of NaN follows each one.
    shown : int
        How many there are.
    complete : bool
        Whether every subject with several rows has one.
    """

    x: Floats
    y: Floats
    shown: int
    complete: bool


@cached()
def subject_count(sample: Sample) -> int:
    """How many subjects the rows belong to. With no labels, each row is its own.

    Parameters
    ----------
    sample : Sample
        The rows.
    """
    codes = indexed(sample).subjects
    return sample.n if codes is None else int(codes.max()) + 1


@cached()
def subject_tracks(sample: Sample) -> Tracks:
    """Each subject's rows, joined up.

    Of more than 100 subjects it takes that many, spread evenly from the lowest to the highest.
    Very long tracks are thinned.

    Parameters
    ----------
    sample : Sample
        The rows.

    Examples
    --------
    >>> subject_tracks(Sample([1, 2, 2, 1], [5, 6, 8, 7], subject=list("aabb"))).y
    array([ 5.,  6., nan,  7.,  8., nan])
    """
    codes, x, y = indexed(sample).subjects, sample.x, sample.y
    if codes is None or subject_count(sample) == sample.n:
        return Tracks(x[:0], y[:0], 0, True)
    sizes = np.bincount(codes)
    followed = np.argsort(np.bincount(codes, y) / sizes)
    followed = followed[sizes[followed] > 1]
    chosen = followed[_spread(len(followed), _MOST_TRACKS)]
    rows = np.flatnonzero(np.isin(codes, chosen))
    tracks = [rows[codes[rows] == subject] for subject in chosen]
    if len(rows) > _MOST_POINTS:
        tracks = [track[_spread(len(track), _MOST_POINTS // len(chosen))] for track in tracks]
    return Tracks(
        np.concatenate([x[np.append(track, track[-1])] for track in tracks]),
        np.concatenate([np.append(y[track], np.nan) for track in tracks]),
        len(chosen),
        len(chosen) == len(followed),
    )


def _spread(length: int, most: int) -> Floats:
    return np.linspace(0, length - 1, min(length, most)).round().astype(np.intp)
