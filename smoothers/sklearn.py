"""The smoothers as a scikit-learn estimator. It needs the `sklearn` extra."""

from dataclasses import fields, replace
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, validate_data

from smoothers._arrays import Floats
from smoothers.errors import InputError, check_choice
from smoothers.methods import AdaptiveSpline
from smoothers.sample import Sample
from smoothers.selection.rules import select
from smoothers.smoother import Smoother

_NESTED = "smoother__"


class SmoothRegressor(RegressorMixin, BaseEstimator):
    """Any smoother, for `Pipeline`, `cross_val_score` and `GridSearchCV`.

    X must have one column. A search reaches the smoother's settings as `smoother__span` and so on.

    Parameters
    ----------
    smoother : Smoother, optional
        The method. By default, the adaptive spline that `smooth` fits.
    by : str
        The rule that chooses the smoothing if the smoother leaves it as None: see `select`.

    Attributes
    ----------
    fit_ : Fit
        The curve, with its bands and scores.

    Examples
    --------
    >>> from sklearn.model_selection import GridSearchCV, KFold
    >>> from smoothers import Loess
    >>> X = np.linspace(0, 10, 200)[:, None]
    >>> grid, folds = {"smoother__span": [0.2, 1.0]}, KFold(shuffle=True, random_state=0)
    >>> GridSearchCV(SmoothRegressor(Loess()), grid, cv=folds).fit(X, np.sin(X[:, 0])).best_params_
    {'smoother__span': 0.2}
    """

    def __init__(self, smoother: Smoother | None = None, by: str = "auto") -> None:
        self.smoother, self.by = smoother, by

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Fit the curve.

        Parameters
        ----------
        X : array_like of shape (n, 1) or (n,)
            The predictor.
        y : array_like of shape (n,)
            The response.
        sample_weight : array_like of shape (n,), optional
            Precisions, as for `Sample`.
        """
        sample, smoother = Sample(self._column(X, reset=True), y, sample_weight), self._smoother()
        if smoother.value is None and self.by != "auto":
            smoother = select(smoother, sample, self.by)
        self.fit_ = smoother.fit(sample)
        return self

    def predict(self, X: ArrayLike) -> Floats:
        """The curve; NaN where a compact kernel's window holds no rows.

        Parameters
        ----------
        X : array_like of shape (n, 1) or (n,)
            The points.
        """
        check_is_fitted(self)
        return self.fit_.predict(self._column(X, reset=False))

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """The parameters, by name.

        Parameters
        ----------
        deep : bool
            Include the smoother's settings.
        """
        settings = self._settings() if deep else {}
        return super().get_params(deep) | {_NESTED + name: v for name, v in settings.items()}

    def set_params(self, **params: Any) -> Self:
        """Change parameters. A smoother is frozen, so a new one takes its place.

        Parameters
        ----------
        **params
            By the names that `get_params` gives.
        """
        nested = {
            name.removeprefix(_NESTED): params.pop(name)
            for name in list(params)
            if name.startswith(_NESTED)
        }
        super().set_params(**params)
        for name in nested:
            check_choice("The setting", name, self._settings())
        if nested:
            self.smoother = replace(self._smoother(), **nested)
        return self

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.one_d_array = tags.input_tags.allow_nan = True
        return tags

    def _smoother(self) -> Smoother:
        return AdaptiveSpline() if self.smoother is None else self.smoother

    def _settings(self) -> dict[str, Any]:
        smoother = self._smoother()
        return {one.name: getattr(smoother, one.name) for one in fields(smoother) if one.repr}

    def _column(self, X: Any, reset: bool) -> Any:
        table = X if hasattr(X, "shape") else np.asarray(X)
        if table.ndim == 1:
            return table
        if table.shape[1:] != (1,):
            raise InputError(f"X has shape {table.shape}. A smoother takes one column.")
        validate_data(self, table, reset=reset, skip_check_array=True)
        return table.iloc[:, 0] if hasattr(table, "iloc") else np.asarray(table)[:, 0]
