"""Banded least squares, in time and memory linear in the number of unknowns.

A symmetric or upper triangular matrix M is held as its band: band[i, d] = M[i, i + d].
"""

import numpy as np
from scipy.linalg import lapack

from smoothers._arrays import Floats
from smoothers._pauses import pause

WIDTH = 4
_STRIP = 24
_ROW, _COLUMN = np.indices((WIDTH, WIDTH))
# Where entry (i + row, i + column) of a symmetric matrix lies in its flattened band, from row i.
_SYMMETRIC = WIDTH * np.minimum(_ROW, _COLUMN) + np.abs(_ROW - _COLUMN)


def blocks_of(band: Floats, first: np.ndarray) -> Floats:
    """The square blocks that start at the given places on the diagonal."""
    return band.take(WIDTH * first[:, None, None] + _SYMMETRIC)


def band_of(blocks: Floats) -> Floats:
    """The sum of symmetric blocks, the i-th of which starts at place i on the diagonal."""
    band = np.zeros((len(blocks) + WIDTH - 1, WIDTH))
    for row in range(WIDTH):
        band[row : row + len(blocks), : WIDTH - row] += blocks[:, row, row:]
    return band


def band_from(matrix: Floats) -> Floats:
    """The band of a full symmetric matrix. Past the last column it is never read."""
    rows = np.arange(len(matrix))[:, None]
    return matrix[rows, np.minimum(rows + np.arange(WIDTH), len(matrix) - 1)]


def square_roots(blocks: Floats) -> Floats:
    """Rows R with RᵀR = block, for blocks that may be singular or badly scaled."""
    scale = np.sqrt(np.einsum("bii->bi", blocks))
    divisor = np.where(scale > 0, scale, 1)
    values, vectors = np.linalg.eigh(blocks / divisor[:, :, None] / divisor[:, None, :])
    values[values < 1e-15] = 0
    return (vectors * np.sqrt(values)[:, None, :] * scale[:, :, None]).swapaxes(1, 2)


class Factor:
    """A = UᵀU for A = MᵀM, where rows[i] holds the rows of M that start in column i.

    U comes from a QR of M, strip by strip. Forming A would square its condition number, which
    close knots or a far outlier make too large for a Cholesky factor. Each group's first row is
    the pivot for its column, and should be its heaviest, or it would swamp the light ones.
    """

    def __init__(self, rows: Floats) -> None:
        groups, height, _ = rows.shape
        self.band = np.zeros((groups + WIDTH - 1, WIDTH))
        group, row, column = np.indices((_STRIP, height, WIDTH))
        row, column = _STRIP * row + group, group + column
        diagonal = np.arange(_STRIP + WIDTH - 1)[:, None]
        carried = np.zeros((WIDTH - 1, WIDTH - 1))
        for start in range(0, groups, _STRIP):
            pause()
            count = min(_STRIP, groups - start)
            strip = np.zeros((WIDTH - 1 + height * _STRIP, count + WIDTH - 1), order="F")
            strip[1 - WIDTH :, : WIDTH - 1] = carried
            strip[row[:count], column[:count]] = rows[start : start + count]
            size = strip.shape[1]
            upper = np.zeros((size, size + WIDTH - 1))
            upper[:, :size] = lapack.dgeqrf(strip, overwrite_a=True)[0][:size]
            band = upper[diagonal[:size], diagonal[:size] + np.arange(WIDTH)]
            self.band[start : start + size] = band
            carried = upper[count:size, count:size] * (_ROW <= _COLUMN)[1:, 1:]
        self._recurrence = _recurrence(self.band)
        pivots = np.zeros_like(self.band)
        pivots[:, 0] = 1 / self.band[:, 0]
        self.inverse = self._recur(pivots)  # The band of A⁻¹.

    def solve(self, right: Floats) -> Floats:
        return lapack.dpbtrs(self.band.T, right, lower=1)[0]

    def sandwich(self, filling: Floats) -> Floats:
        """The band of A⁻¹ G A⁻¹: minus the derivative of A⁻¹ as A moves in the direction G."""
        change = self._recur(filling * [0.5, 1, 1, 1], transposed=True)  # The derivative of U.
        padded = np.vstack([self.inverse, np.zeros((WIDTH - 1, WIDTH))])
        right = np.einsum("ik,ikd->id", change, blocks_of(padded, np.arange(len(change))))
        right[:, 0] += change[:, 0] / self.band[:, 0] ** 2
        return self._recur(right)

    def _recur(self, right: Floats, transposed: bool = False) -> Floats:
        trans = "N" if transposed else "T"
        solution = lapack.dtbtrs(self._recurrence.T, right.reshape(-1, 1), uplo="L", trans=trans)
        return solution[0].reshape(right.shape)


def _recurrence(factor: Floats) -> Floats:
    """U A⁻¹ = U⁻ᵀ, within the band, as a triangular system in the entries of the band of A⁻¹."""
    system = np.zeros((len(factor), WIDTH, 3 * (WIDTH - 1) + 1))
    system[:, _COLUMN, _SYMMETRIC - _COLUMN] = factor[:, :, None]
    return system.reshape(WIDTH * len(factor), -1)
