"""What the lessons make claims about, measured on a scene."""

import numpy as np
from scipy.optimize import minimize_scalar

from callbacks.changes import changed
from layouts.panels.views import scene_of
from smoothers.analysis import EquivalentKernel, risk_curve


def after(scene, control, value):
    return scene_of(changed(scene, control, value), scene.supply)


def estimate(scene, x=None):
    return scene.fit.predict(scene.x0 if x is None else x)


def truth(scene, x=None):
    return scene.experiment.truth(np.asarray(scene.x0 if x is None else x))


def error(scene, x=None):
    return scene.experiment.pointwise(scene.smoother, scene.x0 if x is None else x)


def mean_error(scene):
    return scene.experiment.averaged(scene.smoother)


def weights(scene, x=None):
    return scene.fit.equivalent_kernel(scene.x0 if x is None else x)


def reach(scene, x):
    return EquivalentKernel(scene.fit, x).reach


def residuals(scene):
    return scene.sample.y - scene.fit.fitted


def best(scene):
    """The smoothing with the lowest true risk."""
    near = scene.curve.values[np.argmin(risk_curve(scene.experiment, scene.curve).risk)]
    bounds = near / 1.5, near * 1.5
    return minimize_scalar(lambda h: mean_error(scene.but(smooth=h)).risk, bounds=bounds).x


def rivals(scene, key):
    """The curves of the Compare view, in the order that the link names them."""
    others = [scene.but(**{key: int(v) if v.isdigit() else v}) for v in scene.state.show]
    return [other.but(smooth=other.at_df(scene.fit.df).value, df=None) for other in others]


def degrees(scene):
    return [scene.but(degree=degree) for degree in range(4)]


def is_least_squares_line(scene):
    x, y = scene.sample.x, scene.sample.y
    return np.allclose(scene.fit.fitted, np.polyval(np.polyfit(x, y, 1), x), atol=1e-4 * y.std())


def biggest_gap(scenes):
    """Between their curves, as a share of the range of y."""
    return np.ptp([one.fit.fitted for one in scenes], axis=0).max() / np.ptp(scenes[0].sample.y)


def holds_truth(scene, x):
    lower, upper = scene.fit.band(x, kind=scene.state.band, textbook=scene.state.textbook)
    return (lower <= truth(scene, x)) & (truth(scene, x) <= upper)


def coverage(scene):
    return 100 * scene.experiment.coverage(scene.fit, error(scene, [scene.x0]), 0.95)[0]


def band(scene, x):
    return np.array(scene.fit.band(x, kind=scene.state.band, textbook=scene.state.textbook))


def biggest_jump(scene):
    return np.abs(np.diff(estimate(scene, np.linspace(0.1, 0.9, 8001)))).max()
