import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV, KFold, LeaveOneOut, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from smoothers import InputError, KNearest, LocalPolynomial, Loess, Sample, select, smooth
from smoothers.sklearn import SmoothRegressor

RANDOM = np.random.default_rng(0)
X = RANDOM.uniform(0, 10, (80, 1))
Y = np.sin(X[:, 0]) + RANDOM.normal(0, 0.3, 80)


@pytest.mark.parametrize("table", [X, X[:, 0], X.tolist(), pd.DataFrame({"dose": X[:, 0]})])
def test_the_default_is_smooth(table):
    model = pickle.loads(pickle.dumps(SmoothRegressor().fit(table, Y)))
    assert_array_equal(model.predict(table), smooth(X, Y).predict(X[:, 0]))


def test_the_rule_and_the_weights_reach_the_fit():
    weights = np.linspace(1, 9, 80)
    model = SmoothRegressor(Loess(), by="loocv").fit(X, Y, sample_weight=weights)
    assert model.fit_.smoother == select(Loess(), Sample(X, Y, weights), "loocv")


def test_a_clone_has_the_settings_and_not_the_fit():
    model = SmoothRegressor(Loess(0.4)).fit(X, Y)
    twin = clone(model).set_params(smoother__degree=1)
    assert (twin.smoother, model.smoother) == (Loess(0.4, degree=1), Loess(0.4))
    assert twin.get_params()["smoother__span"] == 0.4
    with pytest.raises(NotFittedError):
        twin.predict(X)


def test_leaving_one_out_gives_the_fits_own_loocv():
    smoother = LocalPolynomial(0.5, kernel="gaussian")
    scores = cross_val_score(
        SmoothRegressor(smoother), X, Y, cv=LeaveOneOut(), scoring="neg_mean_squared_error"
    )
    assert -scores.mean() == pytest.approx(smoother.fit(X, Y).loocv)


def test_a_grid_search_through_a_pipeline():
    pipeline = make_pipeline(StandardScaler(), SmoothRegressor())
    grid = [
        {"smoothregressor__smoother": [Loess()], "smoothregressor__smoother__span": [0.4, 2]},
        {"smoothregressor__smoother": [KNearest(50)]},
    ]
    search = GridSearchCV(pipeline, grid, cv=KFold(4), error_score="raise").fit(X, Y)
    assert search.best_estimator_[-1].smoother == Loess(0.4)
    assert_allclose(search.predict(X), Loess(0.4).fit(X, Y).fitted)


def test_dates_pass_through():
    days = pd.DataFrame({"day": pd.date_range("2020-01-01", periods=80, tz="UTC")})
    assert_array_equal(
        SmoothRegressor(Loess(0.5)).fit(days, Y).predict(days), Loess(0.5).fit(days.day, Y).fitted
    )


def test_mistakes_are_named():
    with pytest.raises(InputError, match=r"shape \(80, 2\)"):
        SmoothRegressor().fit(np.hstack([X, X]), Y)
    with pytest.raises(InputError, match="Use one of: family, span, degree"):
        SmoothRegressor(Loess()).set_params(smoother__bandwidth=1)
