import numpy as np

from smoothers.analysis import EquivalentKernel
from tests.lessons.measures import after, degrees, error, estimate, truth, weights
from tests.lessons.text import checks


@checks("local-linear", 1)
def _(text, s):
    text.says("estimate is {}, where the truth is {}", estimate(s), truth(s))
    text.says("jumps back to {}", estimate(after(s, "degree", 0)))


@checks("local-linear", 2)
def _(text, s):
    text.claims("the far ones turn negative", weights(s)[np.flatnonzero(weights(s))[:5]] < 0)
    text.claims("coincide", np.allclose(weights(s, 0.5), weights(s.but(degree=0), 0.5)))


@checks("local-linear", 3)
def _(text, s):
    text.says(
        "exactly {} wherever",
        max(abs(EquivalentKernel(s.fit, x).moments()[1]) for x in (0, 0.1, 0.47)),
    )
    sums = [EquivalentKernel(one.fit, s.x0).moments() for one in degrees(s)]
    text.says("at the edge is {}", sums[0][1])
    vanishing = [[k for k, total in enumerate(one) if total == 0] for one in sums]
    text.claims("$M_1$ and $M_2$. Degree $p$", vanishing == [[], [1], [1, 2], [1, 2, 3]])


@checks("local-linear", 4)
def _(text, s):
    mean, line = degrees(s)[:2]
    text.says("cuts the bias from {} to {}", error(mean).bias, error(line).bias)
    text.says("rises from {} to {}", *((weights(one) ** 2).sum() for one in (mean, line)))
    text.says("falls from {} to {}", error(mean).mse, error(line).mse)
    same = [np.allclose(weights(mean, x), weights(line, x), atol=1e-4) for x in (0.2, 0.43, 0.8)]
    text.claims("the two are the same", same)
