"""A method whose parameter grows with roughness and whose fields clash with the page's keys."""

import tempfile
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pytest

from smoothers import METHODS, RULES, Number, Scale, Smoother, select, with_df
from smoothers._engines.local.engine import LocalEngine
from smoothers._engines.local.windows import FixedWidth
from smoothers.kernels import KERNELS


@dataclass(frozen=True)
class Windows(Smoother):
    count: int | None = None
    level: int = 1  # The polynomial's degree, under the name of the band's level.
    seed: int = 0  # Not offered, so it must keep its default.

    title = "Windows"
    parameter = "count"
    label = "Windows"
    formula = r"h=\text{range}/\text{count}"
    settings = (Number("level", "Level", 0, 3, whole=True, key="order"),)

    def _engine(self, sample):
        width = sample.design.range / self._chosen()
        return LocalEngine(sample, FixedWidth(KERNELS["gaussian"], width), self.level)

    def _less_biased(self, sample):
        return self._engine(sample).of_higher_order()

    def _scale(self, sample, df):
        return Scale(rough=max(2, min(2.5 * df, len(sample.design))), smooth=1, step=1)


def check_the_library(sample):
    for rule in RULES.keys() - {"plugin"}:
        assert 8 < select(Windows(), sample, rule).count < 60
    every = [Windows(count).fit(sample).gcv for count in range(1, 100)]
    assert select(Windows(), sample, "gcv").count == 1 + np.argmin(every)
    assert with_df(Windows(), sample, 10).fit(sample).df == pytest.approx(10, abs=0.3)


def check_the_page():
    from callbacks.server.cache import Cache
    from callbacks.server.supply import Supply
    from callbacks.server.uploads import Uploads
    from layouts.panels.panel import panel
    from layouts.panels.views import VIEWS
    from layouts.state.settings import check_free_of_settings
    from tests.layouts.test_views import PAGES
    from tests.visitor import Visitor

    visitor = Visitor(Supply(Uploads(Path(tempfile.gettempdir(), "unused")), Cache()))
    scene = visitor.open("data=wave&method=windows&level=0.8&seed=5").scene
    check_the_library(scene.sample)
    assert (scene.smoother.level, scene.smoother.seed) == (1, 0)
    assert visitor.change(order="2").scene.smoother.level == 2
    assert (visitor.keys["order"], visitor.keys["level"]) == ("2", "0.8")
    with pytest.raises(ValueError, match="another `key`"):
        check_free_of_settings(["order"])

    for page in PAGES:
        visitor.open(f"method=windows&{page}")
        spent = [visitor.change(smoothing=place).scene.fit.df for place in (0, 125, 250)]
        assert (visitor.message, visitor.has_drawn_every_panel()) == ("", True), page
        assert spent[0] > 2 * spent[1] > 4 * spent[2] / 1.5
    assert visitor.open("method=windows").change(pick=np.log10(40)).keys["smooth"] == "40"
    assert "at most" in visitor.change(typed="1e9").message

    (part,) = VIEWS["inside"].parts
    more = replace(part, panels=(*part.panels, panel("count")(lambda s: [f"{s.sample.n} rows"])))
    VIEWS["inside"] = replace(VIEWS["inside"], parts=(more,))
    assert visitor.open("view=inside&n=77").panel("content", "count") == ["77 rows"]
    assert visitor.fragments["view"]["grid"] == ""


if __name__ == "__main__":
    METHODS["windows"] = Windows
    check_the_page()
