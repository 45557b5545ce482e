"""0/1 outcomes and counts as measurements, so that their smoothing is chosen in the same way.

The curve and its working sample are found in turns, as by Gu (1992).
"""

import numpy as np

from smoothers._arrays import Floats
from smoothers._base.method import Method
from smoothers._cache import cached
from smoothers._engines.adaptive.engine import Blend
from smoothers._engines.indexed import IndexedSample
from smoothers._engines.reweighting import maximise
from smoothers.inference.outcomes import PRIOR_ROWS, Outcomes, family_name, outcomes
from smoothers.selection.learning import favoured_engine, learn

_TURNS = 2


def linearised(method: Method, sample: IndexedSample) -> IndexedSample:
    """The sample itself for least squares; otherwise the working sample of a good first curve."""
    name = family_name(method, sample)
    return sample if name == "gaussian" else _working_sample(sample, name)


@cached()
def _working_sample(sample: IndexedSample, name: str) -> IndexedSample:
    known = outcomes(sample, name, PRIOR_ROWS)
    working = known.working_at(np.full(len(known.weight), known.family.link(known.mean)))
    eta = known.first_guess
    for _ in range(_TURNS):
        eta = _fitted(known, learn(working).blend, eta)
        working = known.working_at(eta)
    return working


def _fitted(known: Outcomes, blend: Blend, start: Floats) -> Floats:
    def least_squares(weight: Floats, total: Floats) -> Floats:
        working = known.working(weight, total)
        found = favoured_engine(working, blend).evaluate(working.design.x, [working.response])
        return found.sums[0] + working.centre

    return maximise(known.family, known.weight, known.total.values, least_squares, start)
